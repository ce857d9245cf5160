"""The plan of a query: one statement, with a column for each root field."""

from dataclasses import dataclass, replace
from typing import Any, cast

import orjson
from graphql import (
    ExecutionResult,
    SelectionSetNode,
    default_field_resolver,
    default_type_resolver,
)
from graphql.execution import Executor
from graphql.execution.values import VariableValues

from api.planner.json_sql import joined
from api.planner.objects import value_json
from api.planner.operations import Invalid, Operation
from api.planner.parameters import Fetch, Statement, Values
from api.planner.selections import Planning, Selected

# For the cost limit, the whole schema is worth this many values.
SCHEMA_EFFORT = 100_000


@dataclass(frozen=True)
class Read:
    statement: Statement | None
    # By response key: the column's position, or the answer itself for introspection.
    fields: dict[str, bytes | int]

    @property
    def size(self) -> int:
        answers = sum(len(field) for field in self.fields.values() if isinstance(field, bytes))
        return answers + (len(self.statement.sql) if self.statement else 0)

    async def run(self, values: Values, fetch: Fetch) -> dict[str, Any]:
        statement = self.statement
        row = await fetch(statement.sql, statement.arguments(values)) if statement else ()
        return {
            key: orjson.Fragment(cast(bytes, row[field]) if isinstance(field, int) else field)
            for key, field in self.fields.items()
        }


def plan_read(planning: Planning, operation: Operation, variables: VariableValues) -> Read:
    fields: dict[str, bytes | int] = {}
    columns: list[str] = []
    for selected in planning.root_fields():
        if selected.name.startswith("__"):
            planning.spend(SCHEMA_EFFORT if selected.name == "__schema" else 1)
            fields[selected.key] = _introspect(operation, selected, variables)
        else:
            fields[selected.key] = len(columns)
            columns.append(joined(value_json(planning, selected, "", times=1)))
    return Read(Statement(columns, planning.readers) if columns else None, fields)


def _introspect(operation: Operation, selected: Selected, variables: VariableValues) -> bytes:
    """The schema never changes, so graphql-core's answer becomes part of the plan."""
    only_field = SelectionSetNode(selections=tuple(details.node for details in selected.details))
    result = Executor(
        operation.schema,
        {},
        operation.fragments,
        None,
        None,
        replace(operation.node, selection_set=only_field),
        variables,
        default_field_resolver,
        default_type_resolver,
        default_field_resolver,
    ).execute_operation()
    assert isinstance(result, ExecutionResult)
    if result.errors or result.data is None:
        raise Invalid(result.errors or [])
    return orjson.dumps(result.data[selected.key])

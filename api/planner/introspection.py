"""The schema never changes, so graphql-core's answers about it become part of a plan."""

from dataclasses import replace
from typing import Any

import orjson
from graphql import (
    ExecutionResult,
    SelectionSetNode,
    Undefined,
    default_field_resolver,
    default_type_resolver,
)
from graphql.execution import Executor
from graphql.execution.values import VariableValues

from api.planner.limits import MAX_INTROSPECTED_VALUES, too_costly
from api.planner.operations import Invalid, Operation
from api.planner.selections import Selected


class _CountingExecutor(Executor[None]):
    values_left: int

    def execute_field(self, *arguments: Any, **options: Any) -> Any:
        # An exception would only null the nearest field, and execution would go on.
        self.values_left -= 1
        return Undefined if self.values_left < 0 else super().execute_field(*arguments, **options)


class Introspection:
    def __init__(self, operation: Operation, variables: VariableValues) -> None:
        self._operation, self._variables = operation, variables
        self._values_left = MAX_INTROSPECTED_VALUES

    def answer(self, selected: Selected) -> bytes:
        operation = self._operation
        only_field = SelectionSetNode(selections=tuple(each.node for each in selected.details))
        executor = _CountingExecutor(
            operation.schema,
            {},
            operation.fragments,
            None,
            None,
            replace(operation.node, selection_set=only_field),
            self._variables,
            default_field_resolver,
            default_type_resolver,
            default_field_resolver,
        )
        executor.values_left = self._values_left
        result = executor.execute_operation()
        self._values_left = executor.values_left
        if self._values_left < 0:
            raise too_costly(f"introspection for more than {MAX_INTROSPECTED_VALUES:,} values")
        assert isinstance(result, ExecutionResult)
        if result.errors or result.data is None:
            raise Invalid(result.errors or [])
        return orjson.dumps(result.data[selected.key])

"""The one path from a request to its answer, whichever transport it came by."""

from functools import cache
from time import perf_counter
from typing import Any, NamedTuple

import orjson
from graphql import OperationType
from graphql.execution.values import VariableValues

from api.access import Caller
from api.callers import unauthenticated
from api.faults import Fault, FaultCode, Malformed
from api.planner.operations import Operation
from api.planner.parameters import CONTEXT, Values
from api.planner.plans import Plan, Planner
from api.planner.selections import NotAllowed
from api.schema import schema
from api.server.metrics import operation_seconds
from api.server.readers import fetch
from domain.settings import settings

# Above the largest import, so that one slightly too large gets the import's own message.
MAX_LIST_LENGTH = 150_000


class Prepared(NamedTuple):
    caller: Caller
    operation: Operation
    variables: VariableValues
    plan: Plan

    @property
    def is_subscription(self) -> bool:
        return self.operation.kind is OperationType.SUBSCRIPTION

    @property
    def values(self) -> Values:
        return {**self.variables.coerced, CONTEXT: self.caller}


@cache
def _planner() -> Planner:
    return Planner(schema._schema, settings().max_query_cost)


def prepare(caller: Caller, request: dict[str, Any]) -> Prepared:
    """Checks all that can be checked before anything is read or written."""
    text, name = request.get("query"), request.get("operationName")
    given, extensions = request.get("variables"), request.get("extensions")
    if not isinstance(text, str) or not isinstance(name, str | None):
        raise Malformed("`query` must be a string, and so must `operationName` if it is given.")
    if not isinstance(given, dict | None) or not isinstance(extensions, dict | None):
        raise Malformed("`variables` and `extensions` must be objects.")
    _check_lists(given or {})

    planner = _planner()
    operation = planner.operation(text, name or None)
    variables = operation.coerce(given or {})
    try:
        return Prepared(
            caller, operation, variables, planner.plan(operation, variables, caller.role)
        )
    except NotAllowed:
        if caller.bearer is None:
            raise unauthenticated() from None
        raise


def _check_lists(variables: dict[str, Any]) -> None:
    for variable in variables.values():
        for value in variable.values() if type(variable) is dict else (variable,):
            if type(value) is list and len(value) > MAX_LIST_LENGTH:
                raise Fault(
                    FaultCode.BAD_INPUT,
                    f"A list of {len(value):,} entries is too long. Send it in parts.",
                )


async def execute(prepared: Prepared) -> bytes:
    """The JSON response to a query or mutation."""
    started = perf_counter()
    plan, values = prepared.plan, prepared.values
    try:
        if plan.read:
            return orjson.dumps({"data": await plan.read.run(values, fetch)})
        data = {}
        for step in plan.steps:
            payload = await step.resolve(prepared.caller, **step.arguments(prepared.variables))
            data[step.selected.key] = await step.complete(payload, values, fetch)
        return orjson.dumps({"data": data})
    finally:
        operation_seconds(plan.label).observe(perf_counter() - started)

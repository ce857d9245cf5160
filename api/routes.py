"""Plain HTTP routes beside GraphQL. They fail with `{error: {code, message}}`."""

from collections.abc import Awaitable, Callable

import orjson
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from api.access import Caller, Role
from api.callers import unauthenticated
from api.faults import Fault, FaultCode
from api.masking import as_fault
from api.requests import admit
from domain.errors import DomainError, ErrorCode

Handler = Callable[[Caller, Request], Awaitable[Response]]

_STATUSES = {ErrorCode.NOT_FOUND: 404, ErrorCode.LEASE_LOST: 409, ErrorCode.TOO_LARGE: 413}


def route(method: str, path: str, handle: Handler, *, allow: frozenset[Role]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            caller, request = await admit(request)
            if caller.bearer is None:
                raise unauthenticated()
            if caller.role not in allow:
                raise Fault(FaultCode.FORBIDDEN, "This token may not use this route.")
            return await handle(caller, request)
        except DomainError as error:
            return _error(error.code.name, error.message, _STATUSES.get(error.code, 422))
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            fault = as_fault(error)
            return _error(fault.code.name, fault.message, fault.status, fault.headers)

    return Route(path, endpoint, methods=[method])


def json_response(
    body: object, status: int = 200, headers: dict[str, str] | None = None
) -> Response:
    return Response(orjson.dumps(body), status, headers, "application/json")


def _error(code: str, message: str, status: int, headers: dict[str, str] | None = None) -> Response:
    return json_response({"error": {"code": code, "message": message}}, status, headers)

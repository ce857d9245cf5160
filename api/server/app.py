from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Route

from api.collection.routes import COLLECTOR_ROUTES
from api.dashboard import DASHBOARD_ROUTES
from api.insights.exports import EXPORT_ROUTES
from api.server import origins, readers, streams
from api.server.health import HEALTH_ROUTES
from api.server.http import GraphQLEndpoint
from api.server.sockets import SocketMiddleware
from domain import background
from domain.storage import database, signals


def create_app(database_url: str, redis_url: str) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with (
            database.connected(database_url),
            signals.connected(redis_url),
            readers.connected(database_url),
            background.running(streams.enforce_revocations()),
        ):
            yield

    sockets = Middleware(SocketMiddleware, path="/graphql")
    cors = Middleware(
        CORSMiddleware,
        allow_origins=origins.listed(),
        allow_origin_regex=origins.EXTENSIONS.pattern,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["Retry-After", "Content-Disposition"],
    )
    routes = [
        Route("/graphql", GraphQLEndpoint(), methods=["GET", "POST"]),
        *COLLECTOR_ROUTES,
        *EXPORT_ROUTES,
        *HEALTH_ROUTES,
        *DASHBOARD_ROUTES,
    ]
    return Starlette(routes=routes, middleware=[sockets, cors], lifespan=lifespan)

"""The connections that run planned statements: read-only, and with a time limit.

They are apart from the domain's pool, so that slow queries never hold up a collector's result.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from typing import Any, cast

import asyncpg

from api.planner.parameters import Fetch
from domain.settings import settings
from domain.storage import keepalive
from domain.storage.database import CONNECT_SECONDS, SESSION, Connection

_url: str
_free_slots: asyncio.Semaphore
# asyncpg's pool costs more per use than a small query takes, for resets that reads do not need.
_idle: list[Connection] = []


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[None]:
    global _url, _free_slots
    _url, _free_slots = url, asyncio.Semaphore(settings().database_connections)
    try:
        yield
    finally:
        while _idle:
            _idle.pop().terminate()


@lru_cache(10_000)
def fetch_for(token_id: int | None) -> Fetch:
    """One token gets at most half of the connections, so its slow queries hold nobody else up."""
    return partial(_fetch, asyncio.Semaphore(settings().database_connections // 2))


async def _fetch(
    own_slots: asyncio.Semaphore, sql: str, arguments: list[Any]
) -> Sequence[bytes | None]:
    async with own_slots, _free_slots:
        while _idle and _idle[-1].is_closed():
            _idle.pop()
        connection = _idle.pop() if _idle else await _connect()
        try:
            return cast(Sequence[bytes | None], await connection.fetchrow(sql, *arguments))
        finally:
            _idle.append(connection)


async def _connect() -> Connection:
    limits = {
        "default_transaction_read_only": "on",
        "statement_timeout": f"{settings().statement_seconds}s",
    }
    connection = await asyncpg.connect(
        _url,
        timeout=CONNECT_SECONDS,
        server_settings=SESSION | limits,
        max_cacheable_statement_size=256 * 1024,
        max_cached_statement_lifetime=0,
    )
    keepalive.watch(connection)
    return connection

"""HTTP and WebSocket clients that do as little as possible, since they share the server's cores."""

import asyncio
import base64
import os
import time
from collections.abc import Awaitable, Callable
from typing import Any, Self, cast

import httptools
import orjson

TIMEOUT_SECONDS = 120


class HttpConnection(asyncio.Protocol):
    """One request at a time, on a connection that is kept alive."""

    @classmethod
    async def open(cls, port: int, token: str = "") -> Self:
        _, self = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        self._headers = (
            f" HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
            "Content-Type: application/json\r\nContent-Length: "
        ).encode()
        return self

    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._headers = b""
        self._body: list[bytes] = []
        self._answer: asyncio.Future[bytes] | None = None

    def post(self, path: bytes, body: bytes) -> "asyncio.Future[bytes]":
        self._answer = asyncio.get_running_loop().create_future()
        self.transport.write(b"POST %b%b%d\r\n\r\n%b" % (path, self._headers, len(body), body))
        return self._answer

    async def graphql(self, query: str, variables: dict[str, Any]) -> bytes:
        body = await self.post(b"/graphql", orjson.dumps({"query": query, "variables": variables}))
        if not body.startswith(b'{"data":'):
            raise RuntimeError(body[:500])
        return body

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_exception(ConnectionError("The server closed the connection"))

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, chunk: bytes) -> None:
        self._body.append(chunk)

    def on_message_complete(self) -> None:
        body, self._body, status = b"".join(self._body), [], self._parser.get_status_code()
        if self._answer and not self._answer.done():
            if status < 300:
                self._answer.set_result(body)
            else:
                self._answer.set_exception(RuntimeError(f"{status}: {body[:500]!r}"))


async def on_connections(
    port: int, tokens: list[str], work: Callable[[HttpConnection], Awaitable[int]]
) -> float:
    """Runs `work` on a connection for each token, and gives their counts' sum per second."""
    connections = [await HttpConnection.open(port, token) for token in tokens]
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            started = time.perf_counter()
            counts = await asyncio.gather(*map(work, connections))
            return sum(counts) / (time.perf_counter() - started)
    finally:
        for connection in connections:
            connection.transport.close()


class Subscriber(asyncio.Protocol):
    """One graphql-transport-ws subscription. It calls back with each `next` frame."""

    def __init__(self, token: str, request: dict[str, Any], on_next: Callable[[bytes], None]):
        self._token, self._request, self._on_next = token, request, on_next
        self._buffer = b""
        self._is_upgraded = False
        self.has_first = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.write(
            b"GET /graphql HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            b"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Protocol: graphql-transport-ws\r\n"
            b"Sec-WebSocket-Key: %b\r\n\r\n" % base64.b64encode(os.urandom(16))
        )

    def connection_lost(self, error: Exception | None) -> None:
        if not self.has_first.done():
            self.has_first.set_exception(ConnectionError("The server closed the socket"))

    def data_received(self, data: bytes) -> None:
        data = self._buffer + data
        if not self._is_upgraded and b"\r\n\r\n" in data:
            self._is_upgraded, data = True, data.partition(b"\r\n\r\n")[2]
            payload = {"Authorization": f"Bearer {self._token}"}
            self._send(orjson.dumps({"type": "connection_init", "payload": payload}))
        while self._is_upgraded and len(data) >= 2:
            start, length = (2, data[1]) if data[1] < 126 else (4, int.from_bytes(data[2:4]))
            if len(data) < start + length:
                break
            self._on_frame(data[0] & 15, data[start : start + length])
            data = data[start + length :]
        self._buffer = data

    def _on_frame(self, opcode: int, payload: bytes) -> None:
        if b'"type":"next"' in payload:
            if self.has_first.done():
                self._on_next(payload)
            else:
                self.has_first.set_result(payload)
        elif opcode == 9:
            self._send(payload, opcode=10)
        elif b"connection_ack" in payload:
            self._send(orjson.dumps({"type": "subscribe", "id": "1", "payload": self._request}))
        elif not self.has_first.done():
            self.has_first.set_exception(RuntimeError(payload))

    def _send(self, payload: bytes, opcode: int = 1) -> None:
        size = len(payload)
        length = bytes([128 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
        # A mask of zeros leaves the payload as it is.
        self.transport.write(bytes([128 | opcode]) + length + bytes(4) + payload)

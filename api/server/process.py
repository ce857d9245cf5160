import gc
import resource
import socket
from contextlib import suppress

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from api import requests
from api.server import streams
from api.server.app import create_app

MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_HEAD_BYTES = 64 * 1024
OPEN_FILES = 65536
DRAIN_SECONDS = 15
# Longer than a proxy's usual 60, so that it is never we who close a connection it is reusing.
KEEP_ALIVE_SECONDS = 75


class _BoundedHead(HttpToolsProtocol):
    """httptools would gather an address or headers that never end, before any token is checked."""

    _head_bytes = 0

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        is_complete = self.cycle is not None and self.cycle.scope is self.scope
        self._head_bytes = 0 if is_complete else self._head_bytes + len(data)
        if self._head_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"The address and headers are over {MAX_HEAD_BYTES >> 10} KiB.")


class _DrainingServer(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn itself closes WebSockets, with the code that tells clients to reconnect.
        requests.is_draining = True
        streams.end_event_streams()
        await super().shutdown(sockets)


def allow_many_sockets() -> None:
    """Most systems start a process with room for only 1,024 open files."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def serve(database_url: str, redis_url: str, listener: socket.socket) -> None:
    """Returns after SIGTERM or SIGINT, once the requests under way have been answered."""
    allow_many_sockets()
    config = uvicorn.Config(
        create_app(database_url, redis_url),
        http=_BoundedHead,
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        # Compression would cost each socket a few hundred KiB, for frames of a few hundred bytes.
        ws_per_message_deflate=False,
        ws_max_size=MAX_MESSAGE_BYTES,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    # The schema and the libraries live as long as the process; spare the collector their walk.
    gc.freeze()
    _DrainingServer(config).run([listener])

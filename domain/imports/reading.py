"""Reads a request's list away from the event loop, so that it never stalls other requests."""

import resource
import sys

import anyio
import anyio.to_process
import anyio.to_thread

from domain.errors import InvalidInput, TooLarge
from domain.imports.files import read_file
from domain.imports.inputs import InputList, from_urls

READING_SECONDS = 60
READING_BYTES = 2 * 1024**3


async def read_urls(urls: list[str], name: str | None) -> InputList:
    return await anyio.to_thread.run_sync(from_urls, urls, name)


async def read_upload(
    content: bytes, column: str | None, sheet: str | None, name_column: str | None
) -> InputList:
    """In a child process: a parser that crashes or hangs takes nothing else with it."""
    try:
        with anyio.fail_after(READING_SECONDS):
            return await anyio.to_process.run_sync(
                _read_within_memory, content, column, sheet, name_column, cancellable=True
            )
    except (TimeoutError, MemoryError):
        raise TooLarge(
            "The file takes too much time or memory to read. Split it.", "file"
        ) from None
    except anyio.BrokenWorkerProcess:
        raise InvalidInput("The file is damaged and cannot be read.", "file") from None


def _read_within_memory(content: bytes, *options: str | None) -> InputList:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (READING_BYTES, READING_BYTES))
    return read_file(content, *options)

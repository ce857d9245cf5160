"""A Postbox with servers of its own, which is gone when the measurement ends."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cli.servers import local_servers
from tests.support.databases import Databases
from tests.support.stack import Stack


@contextmanager
def temporary_stack() -> Iterator[Stack]:
    with (
        tempfile.TemporaryDirectory(prefix="postbox-") as folder,
        local_servers(Path(folder)) as servers,
        Databases(servers.database_url, servers.redis_url) as databases,
        Stack(databases.create()) as stack,
    ):
        yield stack

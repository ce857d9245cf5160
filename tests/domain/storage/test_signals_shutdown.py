import subprocess
import sys

from tests.support.stack import environment

# In a process of its own, since a process has one connection and the other tests are using it.
LEAVE_AFTER_EACH_NUMBER_OF_TURNS = """
import asyncio, sys
from domain.storage import signals

async def visit(turns):
    async with signals.connected(sys.argv[1]):
        signals.send("something")
        for _ in range(turns):
            await asyncio.sleep(0)

for turns in range(150):
    asyncio.run(visit(turns))
"""


def test_disconnecting_ends_at_whatever_point_the_listener_has_reached(databases):
    command = [sys.executable, "-c", LEAVE_AFTER_EACH_NUMBER_OF_TURNS, databases.create().redis_url]
    assert subprocess.run(command, env=environment(), timeout=60).returncode == 0

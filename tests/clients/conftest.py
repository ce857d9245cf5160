import json
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

# Ends a client that hangs, so that its test fails instead.
NODE = ["node", "--import", "data:text/javascript,setTimeout(process.exit, 90000, 1).unref()"]


@pytest.fixture
def node():
    """Starts a script of this folder, and returns an iterator of the JSON lines it prints."""
    with ExitStack() as started:

        def lines(process):
            yield from map(json.loads, process.stdout)
            assert process.wait() == 0

        def start(script, *arguments):
            command = [*NODE, Path(__file__).with_name(script), *arguments]
            process = started.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            started.callback(process.kill)
            return lines(process)

        yield start

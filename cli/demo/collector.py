"""The demo's live collector, a process of its own: `python -m cli.demo.collector BEGAN`."""

import signal
import sys
import time
from datetime import datetime
from typing import Any

from cli.child import leave_with_parent
from cli.client import Client
from cli.collector import Missing, collect
from cli.demo.cast import persona_of
from cli.demo.scrapes import scrape
from domain import clock
from domain.errors import SetupError

# Slow enough to watch an import's progress.
PACE_SECONDS = 0.1


def main(began: datetime) -> None:
    def answer(handle: str) -> tuple[Any, None]:
        time.sleep(PACE_SECONDS)
        if "missing" in handle:
            raise Missing('The demo finds no handle that contains "missing".')
        return scrape(persona_of(handle), clock.now(), began), None

    leave_with_parent()
    try:
        collect(Client.from_environment(), answer, types=None, until_idle=False)
    except SetupError:
        # Someone tried revoking it. Ending would only get this process restarted.
        print("The demo collector was refused. The next start adds another.", file=sys.stderr)
        signal.pause()


if __name__ == "__main__":
    main(datetime.fromisoformat(sys.argv[1]))

"""The demo's live collector, a process of its own: `python -m cli.demo.collector BEGAN`."""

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

# Slow enough to watch an import's progress.
PACE_SECONDS = 0.1


def main(began: datetime) -> None:
    def answer(handle: str) -> tuple[Any, None]:
        time.sleep(PACE_SECONDS)
        if "missing" in handle:
            raise Missing('The demo finds no handle that contains "missing".')
        return scrape(persona_of(handle), clock.now(), began), None

    leave_with_parent()
    collect(Client.from_environment(), answer, types=None, until_idle=False)


if __name__ == "__main__":
    main(datetime.fromisoformat(sys.argv[1]))

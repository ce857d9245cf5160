"""How much each collector has done, by day."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple
from uuid import UUID

from domain.storage.sql import SqlFile, columns

sql = SqlFile(__file__)


class Tally(NamedTuple):
    collector_id: UUID
    date: date
    completed: int = 0
    failed: int = 0


async def add_tallies(tallies: Sequence[Tally]) -> list[tuple[UUID, date]]:
    """Returns the collectors and days whose first results are among these."""
    if not tallies:
        return []
    added = Counter[tuple[UUID, date]]()
    for tally in tallies:
        added[tally.collector_id, tally.date] += tally.completed
    totals = await sql.add.rows(**columns(tallies))
    return [(id, day) for id, day, completed in totals if 0 < completed == added[id, day]]

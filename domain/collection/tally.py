"""How much each collector has done, by day."""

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


async def add_tallies(tallies: Sequence[Tally]) -> None:
    if tallies:
        await sql.add.run(**columns(tallies))

"""How far each user's day has come. It is counted from the turns when it is read, so watching,
sharing and excluding have no counter to keep right."""

from collections.abc import Mapping
from datetime import datetime

from domain.scheduling.models import DayCompletion, TurnOutcome
from domain.storage import signals
from domain.storage.sql import SqlFile

sql = SqlFile(__file__)

# Woken when turns begin or end, and when someone's day is complete.
CHANNEL = "daily_progress"
# Between two counts, since each visits all of a day's turns.
PAUSE_SECONDS = 1


async def end_turns(outcomes: Mapping[int, TurnOutcome], now: datetime) -> None:
    """By profile id. Callers hold Lock.PROFILES. A success makes up for that day's failure."""
    if outcomes and await sql.end_turns.run(
        profile_ids=list(outcomes), outcomes=list(outcomes.values()), today=now.date()
    ):
        signals.send(CHANNEL)


async def note_completions(now: datetime) -> None:
    """Finds the users whose day has just become complete."""
    if await sql.note_completions.run(now=now, today=now.date()):
        signals.send(CHANNEL)


async def latest_completion(user_id: int) -> datetime | None:
    completion = await DayCompletion.get_or_none(user_id=user_id)
    return completion.completed_at if completion else None

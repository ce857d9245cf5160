"""How the installation is doing, for `postbox status` and Prometheus."""

from datetime import datetime, timedelta
from typing import NamedTuple

from domain.collection.models import JobType
from domain.storage.outbox import Topic
from domain.storage.sql import SqlFile

sql = SqlFile(__file__)

ACTIVE = timedelta(minutes=5)


class JobBacklog(NamedTuple):
    queued: int = 0
    leased: int = 0
    # How long the oldest queued job has been available; 0 if none is.
    oldest_seconds: float = 0


class OutboxBacklog(NamedTuple):
    waiting: int = 0
    # Those of the waiting entries that have failed before.
    retrying: int = 0
    lag_seconds: float = 0


class Totals(NamedTuple):
    profiles: int
    open_imports: int
    active_collectors: int
    unstored_results: int
    database_bytes: int
    postgres_version: str


async def job_backlog(now: datetime) -> dict[JobType, JobBacklog]:
    found = {name: JobBacklog(*rest) for name, *rest in await sql.jobs.rows(now=now)}
    return {job_type: found.get(job_type, JobBacklog()) for job_type in JobType}


async def outbox_backlog(now: datetime) -> dict[Topic, OutboxBacklog]:
    found = {name: OutboxBacklog(*rest) for name, *rest in await sql.outbox.rows(now=now)}
    return {topic: found.get(topic, OutboxBacklog()) for topic in Topic}


async def totals(now: datetime) -> Totals:
    [row] = await sql.totals.rows(active_since=now - ACTIVE)
    return Totals(*row)

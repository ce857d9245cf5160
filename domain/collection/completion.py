"""Accepting a result. Once this returns, the result is in PostgreSQL and will take effect once."""

from datetime import datetime
from uuid import UUID

from orjson import Fragment

from domain.collection.leases import COOLDOWNS_CHANNEL, LeaseId, lease_lost
from domain.collection.models import JobStatus
from domain.errors import InvalidResult
from domain.profiles.delivery import Delivery, read_delivery
from domain.storage import outbox, signals
from domain.storage.sql import SqlFile

sql = SqlFile(__file__)


async def complete(
    collector_id: UUID, lease_id: LeaseId, body: object, scraped_at: datetime | None, now: datetime
) -> list[str]:
    """Returns what was dropped from the result. A repeat answers the same and writes nothing."""
    try:
        delivery = read_delivery(body, scraped_at, now)
    except InvalidResult as error:
        refusal = error
    else:
        if await _accept(collector_id, lease_id, delivery, now):
            return delivery.warnings
        refusal = InvalidResult(
            f"handle: the result is of @{delivery.result.handle}, and neither that handle nor"
            " its external_id is the job's.",
            "result",
            "handle",
        )

    job = await sql.held_job.row(
        collector_id=collector_id, job_id=lease_id.job_id, number=lease_id.number
    )
    if job and job["status"] == JobStatus.COMPLETED:
        return list(job["warnings"])
    raise refusal if job and job["takes_result"] else lease_lost()


async def _accept(collector_id: UUID, lease_id: LeaseId, delivery: Delivery, now: datetime) -> bool:
    [(is_accepted, ended_cooldown)] = await sql.complete.rows(
        collector_id=collector_id,
        job_id=lease_id.job_id,
        number=lease_id.number,
        handle=delivery.result.handle,
        external_id=delivery.result.external_id,
        result=Fragment(delivery.json),
        warnings=delivery.warnings,
        now=now,
    )
    if is_accepted:
        outbox.announce(outbox.Topic.FINISHED_JOB)
    if ended_cooldown:
        signals.send(COOLDOWNS_CHANNEL)
    return bool(is_accepted)

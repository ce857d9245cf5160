from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from api.access import Role, calling_collector_id
from api.planner import Key, Node, SameRow, Scope, column, field, stored
from domain.collection.models import FailureCode, JobStatus, JobType

strawberry.enum(JobType, description="Both are scraped alike; only what follows differs.")
strawberry.enum(JobStatus, description="A retry or an expired lease returns a job to QUEUED.")
strawberry.enum(
    FailureCode,
    description="NOT_FOUND and RESTRICTED end the job. RATE_LIMITED and LOGIN_REQUIRED return it"
    " and make the collector wait. TRANSIENT is retried.",
)

_UUID = Key("id", "uuid")


def _own_or_admin(q: Scope, collector_id: str) -> str | None:
    return None if q.role == Role.ADMIN else f"{collector_id} = {calling_collector_id(q)}"


@stored(
    "A browser extension or script that scrapes. Only itself and admins see it.",
    "collectors",
    visible=lambda q: _own_or_admin(q, f"{q.row}.id"),
    key=_UUID,
)
class Collector(Node):
    name: str = column("As the admin named it.")
    capabilities: list[JobType] | None = column("The job types it may lease; null for all.")
    last_seen_at: datetime | None = column("Its latest call, to the second.")
    cooldown_until: datetime | None = column(
        "Until when it gets no jobs; null if it is not cooling down.",
        "CASE WHEN {row}.cooldown_until > now() THEN {row}.cooldown_until END",
    )
    revoked_at: datetime | None = column("Null while its token works.")
    created_at: datetime = column("When it was added.")


@stored(
    "A profile to scrape. Only its latest holder and admins see it.",
    "collector_jobs",
    visible=lambda q: _own_or_admin(q, f"{q.row}.leased_by"),
    key=_UUID,
)
class CollectorJob(Node):
    type: JobType = column("Why it is scraped.", "{row}.source")
    status: JobStatus = column("Where it stands.")
    priority: int = column("Within a pool, higher is leased first.")
    attempts: int = column("Leases so far, without those that ended in a rate limit or login wall.")
    handle: str = column("The profile to scrape.")
    payload: JSON = column("The job as the HTTP routes give it.")


@stored(
    "The right to deliver a job's result.",
    "collector_jobs",
    visible=lambda q: _own_or_admin(q, f"{q.row}.leased_by"),
    key=_UUID,
)
class Lease:
    id: strawberry.ID = column("New for every attempt.", "{row}.id || '.' || {row}.lease_number")
    expires_at: datetime = column("After this, others may get the job.", "{row}.lease_expires_at")


@field(Lease, CollectorJob, "What to scrape.")
def job(q: Scope) -> SameRow:
    return SameRow(q.parent)

from enum import StrEnum
from typing import Any

from tortoise import Model, fields
from tortoise.fields.db_defaults import Now


class JobType(StrEnum):
    WATCHER_IMPORT = "watcher_import"
    DAILY_SCRAPE = "daily_scrape"


class JobStatus(StrEnum):
    QUEUED = "queued"
    LEASED = "leased"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


class FailureCode(StrEnum):
    NOT_FOUND = "not_found"
    RESTRICTED = "restricted"
    RATE_LIMITED = "rate_limited"
    LOGIN_REQUIRED = "login_required"
    TRANSIENT = "transient"


class CollectorJob(Model):
    id = fields.UUIDField(primary_key=True)
    # From a sequence: within a priority, the lowest is leased first.
    position = fields.BigIntField()
    source = fields.TextField()
    status = fields.TextField(db_default="queued")
    is_low_priority = fields.BooleanField(db_default=False)
    priority = fields.SmallIntField()
    available_at = fields.DatetimeField(db_default=Now())

    handle = fields.TextField()
    # The account that a daily job expects, if the profile's id is known.
    external_id = fields.TextField(null=True)
    profile_id = fields.BigIntField(null=True)
    import_item_id = fields.BigIntField(null=True)
    payload: fields.Field[Any] = fields.JSONField()

    attempts = fields.SmallIntField(db_default=0)
    # Counts every lease, also those that cost no attempt. Part of the lease's id.
    lease_number = fields.IntField(db_default=0)
    leased_by = fields.UUIDField(null=True)
    leased_at = fields.DatetimeField(null=True)
    lease_expires_at = fields.DatetimeField(null=True)
    # Rate limits and login walls that this job met while others succeeded.
    strikes = fields.SmallIntField(db_default=0)
    struck_at = fields.DatetimeField(null=True)

    result: fields.Field[Any] = fields.JSONField(null=True)
    warnings: fields.Field[Any] = fields.JSONField(null=True)
    error_code = fields.TextField(null=True)
    error_message: str | None = fields.TextField(null=True)
    finished_at = fields.DatetimeField(null=True)
    # When the result was stored, or why it could not be.
    stored_at = fields.DatetimeField(null=True)
    store_error = fields.TextField(null=True)
    created_at = fields.DatetimeField(db_default=Now())

    class Meta:
        table = "collector_jobs"


class CollectorDay(Model):
    """What a collector did on a day."""

    id = fields.BigIntField(primary_key=True)
    collector_id = fields.UUIDField()
    date = fields.DateField()
    completed = fields.IntField(db_default=0)
    failed = fields.IntField(db_default=0)

    class Meta:
        table = "collector_days"
        unique_together = (("collector_id", "date"),)

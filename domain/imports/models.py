from enum import StrEnum

from tortoise import Model, fields
from tortoise.fields.db_defaults import Now

from domain.accounts.models import User, Workspace


class ImportStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"  # never stored: an open run reads so while every collector waits
    COMPLETED = "completed"
    CANCELLED = "cancelled"


class ImportItemStatus(StrEnum):
    PENDING = "pending"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    SKIPPED = "skipped"


class ImportRun(Model):
    id = fields.BigIntField(primary_key=True)
    workspace: fields.ForeignKeyRelation[Workspace] = fields.ForeignKeyField(
        "models.Workspace", False
    )
    workspace_id: int
    created_by: fields.ForeignKeyRelation[User] = fields.ForeignKeyField("models.User", False)
    created_by_id: int
    file_name = fields.TextField(null=True)
    idempotency_key = fields.TextField(null=True)
    # A digest of the inputs, to tell a repeated request from a reused key.
    fingerprint = fields.TextField()
    status = fields.TextField(db_default="queued")
    is_large = fields.BooleanField()
    total = fields.IntField()
    pending = fields.IntField()
    succeeded = fields.IntField(db_default=0)
    failed = fields.IntField(db_default=0)
    skipped = fields.IntField(db_default=0)
    # Items up to this id have been settled or given a job.
    dispatched_through = fields.BigIntField(db_default=0)
    created_at = fields.DatetimeField(db_default=Now())
    finished_at = fields.DatetimeField(null=True)

    class Meta:
        table = "import_runs"


class ImportItem(Model):
    """Ids rise in input order."""

    id = fields.BigIntField(primary_key=True)
    # Plain ids: checking two references per row would double the time of a large import.
    run_id = fields.BigIntField()
    profile_id = fields.BigIntField(null=True)
    row = fields.IntField()
    input = fields.TextField()
    name = fields.TextField(null=True)
    handle = fields.TextField(null=True)
    status = fields.TextField()
    message = fields.TextField(null=True)

    class Meta:
        table = "import_items"

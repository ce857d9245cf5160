from tortoise import Model, fields
from tortoise.fields.db_defaults import Now


class OutboxEntry(Model):
    """Work that a transaction left for the workers. It is deleted by the one that does it."""

    id = fields.BigIntField(primary_key=True)
    topic = fields.TextField()
    key = fields.TextField()
    priority = fields.SmallIntField(db_default=0)
    failures = fields.SmallIntField(db_default=0)
    available_at = fields.DatetimeField(db_default=Now())

    class Meta:
        table = "outbox"

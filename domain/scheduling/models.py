from tortoise import Model, fields


class Tick(Model):
    """When a recurring task last ran, so that it runs once however many schedulers there are."""

    name = fields.CharField(60, primary_key=True)
    ran_at = fields.DatetimeField()

    class Meta:
        table = "ticks"


class MissingReport(Model):
    """A collector did not find a profile. A later success deletes the report."""

    id = fields.BigIntField(primary_key=True)
    profile_id = fields.BigIntField(db_index=True)
    collector_id = fields.UUIDField()
    reported_at = fields.DatetimeField(db_index=True)

    class Meta:
        table = "missing_reports"

from tortoise import Model, fields


class Tick(Model):
    """When a recurring task last ran, so that it runs once however many schedulers there are."""

    name = fields.CharField(60, primary_key=True)
    ran_at = fields.DatetimeField()

    class Meta:
        table = "ticks"

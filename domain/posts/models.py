from tortoise import Model, fields

from domain.profiles.models import Profile


class Post(Model):
    id = fields.BigIntField(primary_key=True)
    profile: fields.ForeignKeyRelation[Profile] = fields.ForeignKeyField(
        "models.Profile", False, fields.RESTRICT
    )
    # The shortcode without the tail that a private account's posts carry: the post's identity.
    code = fields.TextField()
    shortcode = fields.TextField()
    type = fields.TextField(null=True)
    url = fields.TextField(null=True)
    thumbnail_url = fields.TextField(null=True)
    alt_text = fields.TextField(null=True)
    caption = fields.TextField(null=True)
    taken_at = fields.DatetimeField(null=True)
    first_seen_at = fields.DatetimeField()
    last_seen_at = fields.DatetimeField()

    class Meta:
        table = "posts"


class PostMetric(Model):
    """The key is (post_id, scraped_at), which Tortoise cannot declare: only read with it."""

    post_id = fields.BigIntField(primary_key=True, generated=False)
    scraped_at = fields.DatetimeField()
    likes_count = fields.IntField(null=True)
    comments_count = fields.IntField(null=True)

    class Meta:
        table = "post_metrics"

from pathlib import Path
from uuid import uuid4

from orjson import loads
from tortoise import fields, migrations
from tortoise.contrib.postgres.fields import ArrayField
from tortoise.fields.base import OnDelete
from tortoise.fields.data import JSON_DUMPS
from tortoise.fields.db_defaults import Now
from tortoise.migrations import operations as ops

# Constraints, indexes and functions that models cannot declare, a file per feature.
RULES = Path(__file__).with_name("initial")


class Migration(migrations.Migration):
    initial = True

    operations = [
        ops.CreateModel(
            name="Collector",
            fields=[
                (
                    "id",
                    fields.UUIDField(primary_key=True, default=uuid4, unique=True, db_index=True),
                ),
                ("name", fields.TextField(unique=False)),
                ("capabilities", ArrayField(null=True, element_type="TEXT")),
                (
                    "last_seen_at",
                    fields.DatetimeField(null=True, auto_now=False, auto_now_add=False),
                ),
                ("cooldown_seconds", fields.IntField(db_default=0)),
                (
                    "cooldown_until",
                    fields.DatetimeField(null=True, auto_now=False, auto_now_add=False),
                ),
                ("avoided_job_id", fields.UUIDField(null=True)),
                ("revoked_at", fields.DatetimeField(null=True, auto_now=False, auto_now_add=False)),
                (
                    "created_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
            ],
            options={"table": "collectors", "app": "models", "pk_attr": "id"},
            bases=["Model"],
        ),
        ops.CreateModel(
            name="CollectorDay",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("collector_id", fields.UUIDField()),
                ("date", fields.DateField()),
                ("completed", fields.IntField(db_default=0)),
                ("failed", fields.IntField(db_default=0)),
            ],
            options={
                "table": "collector_days",
                "app": "models",
                "unique_together": (("collector_id", "date"),),
                "pk_attr": "id",
                "table_description": "What a collector did on a day.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="CollectorJob",
            fields=[
                (
                    "id",
                    fields.UUIDField(primary_key=True, default=uuid4, unique=True, db_index=True),
                ),
                ("position", fields.BigIntField()),
                ("source", fields.TextField(unique=False)),
                ("status", fields.TextField(db_default="queued", unique=False)),
                ("is_low_priority", fields.BooleanField(db_default=False)),
                ("priority", fields.SmallIntField()),
                (
                    "available_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
                ("handle", fields.TextField(unique=False)),
                ("external_id", fields.TextField(null=True, unique=False)),
                ("profile_id", fields.BigIntField(null=True)),
                ("import_item_id", fields.BigIntField(null=True)),
                ("payload", fields.JSONField(encoder=JSON_DUMPS, decoder=loads)),
                ("attempts", fields.SmallIntField(db_default=0)),
                ("lease_number", fields.IntField(db_default=0)),
                ("leased_by", fields.UUIDField(null=True)),
                ("leased_at", fields.DatetimeField(null=True, auto_now=False, auto_now_add=False)),
                (
                    "lease_expires_at",
                    fields.DatetimeField(null=True, auto_now=False, auto_now_add=False),
                ),
                ("strikes", fields.SmallIntField(db_default=0)),
                ("struck_at", fields.DatetimeField(null=True, auto_now=False, auto_now_add=False)),
                ("result", fields.JSONField(null=True, encoder=JSON_DUMPS, decoder=loads)),
                ("warnings", fields.JSONField(null=True, encoder=JSON_DUMPS, decoder=loads)),
                ("error_code", fields.TextField(null=True, unique=False)),
                ("error_message", fields.TextField(null=True, unique=False)),
                (
                    "finished_at",
                    fields.DatetimeField(null=True, auto_now=False, auto_now_add=False),
                ),
                ("stored_at", fields.DatetimeField(null=True, auto_now=False, auto_now_add=False)),
                ("store_error", fields.TextField(null=True, unique=False)),
                (
                    "created_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
            ],
            options={"table": "collector_jobs", "app": "models", "pk_attr": "id"},
            bases=["Model"],
        ),
        ops.CreateModel(
            name="DailyMetric",
            fields=[
                (
                    "profile_id",
                    fields.BigIntField(
                        generated=False, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("scraped_at", fields.DatetimeField(auto_now=False, auto_now_add=False)),
                ("date", fields.DateField()),
                ("followers_count", fields.IntField(null=True)),
                ("following_count", fields.IntField(null=True)),
                ("post_count", fields.IntField(null=True)),
                ("collector_id", fields.UUIDField(null=True)),
                ("is_rounded", fields.BooleanField(db_default=False)),
                ("daily_raw", fields.JSONField(null=True, encoder=JSON_DUMPS, decoder=loads)),
            ],
            options={
                "table": "daily_metrics",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "The table's key is (profile_id, date), which Tortoise cannot declare: only read with it.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="DayCompletion",
            fields=[
                (
                    "user_id",
                    fields.BigIntField(
                        generated=False, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("completed_at", fields.DatetimeField(auto_now=False, auto_now_add=False)),
            ],
            options={
                "table": "day_completions",
                "app": "models",
                "pk_attr": "user_id",
                "table_description": "The latest time at which a day's scrapes of a user's profiles had all ended.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="FeedEntry",
            fields=[
                (
                    "change_id",
                    fields.BigIntField(
                        generated=False, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("workspace_id", fields.BigIntField()),
                ("kind", fields.TextField(unique=False)),
            ],
            options={
                "table": "feed_entries",
                "app": "models",
                "pk_attr": "change_id",
                "table_description": "A change, for a workspace that watched the profile then.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="ImportItem",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("run_id", fields.BigIntField()),
                ("profile_id", fields.BigIntField(null=True)),
                ("row", fields.IntField()),
                ("input", fields.TextField(unique=False)),
                ("name", fields.TextField(null=True, unique=False)),
                ("handle", fields.TextField(null=True, unique=False)),
                ("status", fields.TextField(unique=False)),
                ("message", fields.TextField(null=True, unique=False)),
            ],
            options={
                "table": "import_items",
                "app": "models",
                "pk_attr": "id",
                "table_description": "Ids rise in input order.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="LookalikePosting",
            fields=[
                (
                    "profile_id",
                    fields.BigIntField(
                        generated=False, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("weight", fields.FloatField()),
                ("term", fields.TextField(unique=False)),
            ],
            options={
                "table": "lookalike_postings",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "The vectors again, by term. The table's key is (term, profile_id): only read with it.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="LookalikeTerm",
            fields=[
                (
                    "term",
                    fields.CharField(primary_key=True, unique=True, db_index=True, max_length=100),
                ),
                ("profile_count", fields.IntField()),
            ],
            options={
                "table": "lookalike_terms",
                "app": "models",
                "pk_attr": "term",
                "table_description": "How many vectors have a term. The empty term counts them all.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="LookalikeVector",
            fields=[
                (
                    "profile_id",
                    fields.BigIntField(
                        generated=False, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("terms", ArrayField(element_type="TEXT")),
                ("weights", ArrayField(element_type="REAL")),
            ],
            options={
                "table": "lookalike_vectors",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "What a profile is about: see `terms.weigh`.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="MissingReport",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("profile_id", fields.BigIntField(db_index=True)),
                ("collector_id", fields.UUIDField()),
                (
                    "reported_at",
                    fields.DatetimeField(db_index=True, auto_now=False, auto_now_add=False),
                ),
            ],
            options={
                "table": "missing_reports",
                "app": "models",
                "pk_attr": "id",
                "table_description": "A collector did not find a profile. A later success deletes the report.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="OutboxEntry",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("topic", fields.TextField(unique=False)),
                ("key", fields.TextField(unique=False)),
                ("priority", fields.SmallIntField(db_default=0)),
                ("failures", fields.SmallIntField(db_default=0)),
                (
                    "available_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
            ],
            options={
                "table": "outbox",
                "app": "models",
                "pk_attr": "id",
                "table_description": "Work that a transaction left for the workers. It is deleted by the one that does it.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="PostMetric",
            fields=[
                (
                    "post_id",
                    fields.BigIntField(
                        generated=False, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("scraped_at", fields.DatetimeField(auto_now=False, auto_now_add=False)),
                ("likes_count", fields.IntField(null=True)),
                ("comments_count", fields.IntField(null=True)),
            ],
            options={
                "table": "post_metrics",
                "app": "models",
                "pk_attr": "post_id",
                "table_description": "The key is (post_id, scraped_at), which Tortoise cannot declare: only read with it.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="Profile",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("handle", fields.TextField(unique=False)),
                ("external_id", fields.TextField(null=True, unique=False)),
                ("title", fields.TextField(null=True, unique=False)),
                ("bio", fields.TextField(null=True, unique=False)),
                ("thumbnail_url", fields.TextField(null=True, unique=False)),
                ("external_url", fields.TextField(null=True, unique=False)),
                ("bio_links", ArrayField(null=True, element_type="TEXT")),
                ("category", fields.TextField(null=True, unique=False)),
                ("profile_type", fields.TextField(null=True, unique=False)),
                ("language", fields.TextField(null=True, unique=False)),
                ("is_language_reported", fields.BooleanField(db_default=False)),
                ("country", fields.TextField(null=True, unique=False)),
                ("ai_keywords", ArrayField(null=True, element_type="TEXT")),
                ("profile_data", fields.JSONField(null=True, encoder=JSON_DUMPS, decoder=loads)),
                ("is_verified", fields.BooleanField(null=True)),
                ("is_private", fields.BooleanField(null=True)),
                ("followers_count", fields.IntField(null=True)),
                ("following_count", fields.IntField(null=True)),
                ("post_count", fields.IntField(null=True)),
                (
                    "last_scraped_at",
                    fields.DatetimeField(null=True, auto_now=False, auto_now_add=False),
                ),
                ("last_daily_scrape_on", fields.DateField(null=True)),
                ("glitch_on", fields.DateField(null=True)),
                ("pause_reason", fields.TextField(null=True, unique=False)),
                ("blocked_at", fields.DatetimeField(null=True, auto_now=False, auto_now_add=False)),
                (
                    "sanitized_at",
                    fields.DatetimeField(null=True, auto_now=False, auto_now_add=False),
                ),
                (
                    "archived_at",
                    fields.DatetimeField(null=True, auto_now=False, auto_now_add=False),
                ),
                (
                    "created_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
            ],
            options={
                "table": "profiles",
                "app": "models",
                "pk_attr": "id",
                "table_description": "The table also has `is_excluded`, generated from the three exclusion times.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="FormerHandle",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                (
                    "profile",
                    fields.ForeignKeyField(
                        "models.Profile",
                        source_field="profile_id",
                        db_index=True,
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                ("handle", fields.TextField(unique=False)),
                ("replaced_at", fields.DatetimeField(auto_now=False, auto_now_add=False)),
                ("is_taken", fields.BooleanField(db_default=False)),
            ],
            options={"table": "former_handles", "app": "models", "pk_attr": "id"},
            bases=["Model"],
        ),
        ops.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                (
                    "profile",
                    fields.ForeignKeyField(
                        "models.Profile",
                        source_field="profile_id",
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.RESTRICT,
                    ),
                ),
                ("code", fields.TextField(unique=False)),
                ("shortcode", fields.TextField(unique=False)),
                ("type", fields.TextField(null=True, unique=False)),
                ("url", fields.TextField(null=True, unique=False)),
                ("thumbnail_url", fields.TextField(null=True, unique=False)),
                ("alt_text", fields.TextField(null=True, unique=False)),
                ("caption", fields.TextField(null=True, unique=False)),
                ("taken_at", fields.DatetimeField(null=True, auto_now=False, auto_now_add=False)),
                ("first_seen_at", fields.DatetimeField(auto_now=False, auto_now_add=False)),
                ("last_seen_at", fields.DatetimeField(auto_now=False, auto_now_add=False)),
            ],
            options={"table": "posts", "app": "models", "pk_attr": "id"},
            bases=["Model"],
        ),
        ops.CreateModel(
            name="ProfileChange",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("profile_id", fields.BigIntField()),
                ("kind", fields.TextField(unique=False)),
                ("noticed_at", fields.DatetimeField(auto_now=False, auto_now_add=False)),
                ("before", fields.TextField(null=True, unique=False)),
                ("after", fields.TextField(null=True, unique=False)),
                ("post_id", fields.BigIntField(null=True)),
            ],
            options={
                "table": "profile_changes",
                "app": "models",
                "pk_attr": "id",
                "table_description": "Ids become visible in order: see Lock.CHANGE_FEED.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="ProfileKeyword",
            fields=[
                (
                    "profile_id",
                    fields.BigIntField(
                        generated=False, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("is_function_word", fields.BooleanField()),
                ("source", fields.TextField(unique=False)),
                ("keyword", fields.TextField(unique=False)),
            ],
            options={
                "table": "profile_keywords",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "Stopwords are kept too, so that a ruling on a word takes effect at once: read the view",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="ProfileLink",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("profile_id", fields.BigIntField()),
                ("url", fields.TextField(unique=False)),
                ("kind", fields.TextField(unique=False)),
                ("platform", fields.TextField(unique=False)),
                ("handle", fields.TextField(null=True, unique=False)),
                ("reviewed_target_id", fields.BigIntField(null=True)),
                ("status", fields.TextField(db_default="pending", unique=False)),
                (
                    "created_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
            ],
            options={"table": "profile_links", "app": "models", "pk_attr": "id"},
            bases=["Model"],
        ),
        ops.CreateModel(
            name="ProfileStats",
            fields=[
                (
                    "profile",
                    fields.OneToOneField(
                        "models.Profile",
                        source_field="profile_id",
                        primary_key=True,
                        db_index=True,
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                ("followers_count", fields.IntField(null=True)),
                ("is_verified", fields.BooleanField(null=True)),
                ("profile_type", fields.TextField(null=True, unique=False)),
                ("language", fields.TextField(null=True, unique=False)),
                ("country", fields.TextField(null=True, unique=False)),
                ("rotation_days", fields.IntField()),
                ("counted_on", fields.DateField(null=True)),
                ("counted_followers", fields.IntField(null=True)),
                ("gain_1", fields.FloatField(null=True)),
                ("gain_7", fields.FloatField(null=True)),
                ("gain_30", fields.FloatField(null=True)),
                ("gain_90", fields.FloatField(null=True)),
                ("percent_1", fields.FloatField(null=True)),
                ("percent_7", fields.FloatField(null=True)),
                ("percent_30", fields.FloatField(null=True)),
                ("percent_90", fields.FloatField(null=True)),
                ("engagement", fields.FloatField(null=True)),
                ("mean_likes", fields.FloatField(null=True)),
                ("mean_comments", fields.FloatField(null=True)),
                ("mean_posts", fields.SmallIntField()),
                ("median_engagement", fields.FloatField(null=True)),
                ("median_likes", fields.FloatField(null=True)),
                ("median_posts", fields.SmallIntField()),
            ],
            options={
                "table": "profile_stats",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "What profiles are ranked by. Every profile has a row, rewritten by each of its results.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="RelatedCalculation",
            fields=[
                (
                    "profile_id",
                    fields.BigIntField(
                        generated=False, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("calculated_at", fields.DatetimeField(auto_now=False, auto_now_add=False)),
                ("listed_at", fields.DatetimeField(null=True, auto_now=False, auto_now_add=False)),
                ("error", fields.TextField(null=True, unique=False)),
            ],
            options={
                "table": "related_calculations",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "A profile's latest finished calculation. Those still to finish are in the outbox.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="RelatedProfile",
            fields=[
                (
                    "profile_id",
                    fields.BigIntField(
                        generated=False, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("related_id", fields.BigIntField()),
                ("rank", fields.SmallIntField()),
                ("score", fields.SmallIntField()),
                ("points", ArrayField(element_type="SMALLINT")),
                ("match_reason", fields.TextField(unique=False)),
            ],
            options={
                "table": "related_profiles",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "The table's key is (profile_id, rank), which Tortoise cannot declare: only read with it.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="SearchEntry",
            fields=[
                (
                    "profile",
                    fields.OneToOneField(
                        "models.Profile",
                        source_field="profile_id",
                        primary_key=True,
                        db_index=True,
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                ("names", fields.TextField(unique=False)),
                ("keywords", ArrayField(element_type="TEXT")),
            ],
            options={
                "table": "profile_search",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "What finds a profile, folded. Apart from the profile, so a scrape rewrites no text index.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="Stopword",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("word", fields.TextField(unique=False)),
                ("profile_count", fields.IntField(null=True)),
                ("ruling", fields.TextField(null=True, unique=False)),
            ],
            options={
                "table": "stopwords",
                "app": "models",
                "pk_attr": "id",
                "table_description": "A word that is too common to relate profiles, or one that an admin has ruled on.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="Tick",
            fields=[
                (
                    "name",
                    fields.CharField(primary_key=True, unique=True, db_index=True, max_length=60),
                ),
                ("ran_at", fields.DatetimeField(auto_now=False, auto_now_add=False)),
            ],
            options={
                "table": "ticks",
                "app": "models",
                "pk_attr": "name",
                "table_description": "When a recurring task last ran, so that it runs once however many schedulers there are.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="Turn",
            fields=[
                (
                    "profile_id",
                    fields.BigIntField(
                        generated=False, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("queued_on", fields.DateField()),
                ("reason", fields.TextField(unique=False)),
                ("outcome", fields.TextField(null=True, unique=False)),
                ("ended_on", fields.DateField(null=True)),
            ],
            options={
                "table": "turns",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "A profile's latest place in the daily queue. Apart from the profile, whose row is wide.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("name", fields.TextField(unique=False)),
                ("is_admin", fields.BooleanField(db_default=False)),
                (
                    "created_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
            ],
            options={"table": "users", "app": "models", "pk_attr": "id"},
            bases=["Model"],
        ),
        ops.CreateModel(
            name="Favorite",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                (
                    "user",
                    fields.ForeignKeyField(
                        "models.User",
                        source_field="user_id",
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                (
                    "profile",
                    fields.ForeignKeyField(
                        "models.Profile",
                        source_field="profile_id",
                        db_index=True,
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
            ],
            options={
                "table": "favorites",
                "app": "models",
                "unique_together": (("user", "profile"),),
                "pk_attr": "id",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("digest", fields.CharField(unique=True, max_length=64)),
                ("name", fields.TextField(unique=False)),
                (
                    "user",
                    fields.ForeignKeyField(
                        "models.User",
                        source_field="user_id",
                        null=True,
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                (
                    "collector",
                    fields.ForeignKeyField(
                        "models.Collector",
                        source_field="collector_id",
                        null=True,
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                (
                    "last_used_at",
                    fields.DatetimeField(null=True, auto_now=False, auto_now_add=False),
                ),
                ("revoked_at", fields.DatetimeField(null=True, auto_now=False, auto_now_add=False)),
                (
                    "created_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
            ],
            options={
                "table": "tokens",
                "app": "models",
                "pk_attr": "id",
                "table_description": "Belongs to a user or to a collector. Only its SHA-256 digest is kept.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="Workspace",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                ("name", fields.TextField(unique=False)),
                (
                    "owner",
                    fields.ForeignKeyField(
                        "models.User",
                        source_field="owner_id",
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                (
                    "created_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
            ],
            options={"table": "workspaces", "app": "models", "pk_attr": "id"},
            bases=["Model"],
        ),
        ops.CreateModel(
            name="ImportRun",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                (
                    "workspace",
                    fields.ForeignKeyField(
                        "models.Workspace",
                        source_field="workspace_id",
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                (
                    "created_by",
                    fields.ForeignKeyField(
                        "models.User",
                        source_field="created_by_id",
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                ("file_name", fields.TextField(null=True, unique=False)),
                ("idempotency_key", fields.TextField(null=True, unique=False)),
                ("fingerprint", fields.TextField(unique=False)),
                ("status", fields.TextField(db_default="queued", unique=False)),
                ("is_large", fields.BooleanField()),
                ("total", fields.IntField()),
                ("pending", fields.IntField()),
                ("succeeded", fields.IntField(db_default=0)),
                ("failed", fields.IntField(db_default=0)),
                ("skipped", fields.IntField(db_default=0)),
                ("dispatched_through", fields.BigIntField(db_default=0)),
                (
                    "created_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
                (
                    "finished_at",
                    fields.DatetimeField(null=True, auto_now=False, auto_now_add=False),
                ),
            ],
            options={"table": "import_runs", "app": "models", "pk_attr": "id"},
            bases=["Model"],
        ),
        ops.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                (
                    "user",
                    fields.ForeignKeyField(
                        "models.User",
                        source_field="user_id",
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                (
                    "workspace",
                    fields.ForeignKeyField(
                        "models.Workspace",
                        source_field="workspace_id",
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
            ],
            options={
                "table": "memberships",
                "app": "models",
                "unique_together": (("user", "workspace"),),
                "pk_attr": "id",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="Watcher",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                (
                    "workspace",
                    fields.ForeignKeyField(
                        "models.Workspace",
                        source_field="workspace_id",
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                ("name", fields.TextField(unique=False)),
                ("folded_name", fields.TextField(unique=False)),
                (
                    "created_at",
                    fields.DatetimeField(db_default=Now(), auto_now=False, auto_now_add=False),
                ),
            ],
            options={
                "table": "watchers",
                "app": "models",
                "pk_attr": "id",
                "table_description": "A name under which a workspace follows one or more profiles.",
            },
            bases=["Model"],
        ),
        ops.CreateModel(
            name="WatcherSource",
            fields=[
                (
                    "id",
                    fields.BigIntField(
                        generated=True, primary_key=True, unique=True, db_index=True
                    ),
                ),
                (
                    "watcher",
                    fields.ForeignKeyField(
                        "models.Watcher",
                        source_field="watcher_id",
                        db_index=True,
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
                ("workspace_id", fields.BigIntField()),
                (
                    "profile",
                    fields.ForeignKeyField(
                        "models.Profile",
                        source_field="profile_id",
                        db_index=True,
                        db_constraint=True,
                        to_field="id",
                        related_name=False,
                        on_delete=OnDelete.CASCADE,
                    ),
                ),
            ],
            options={
                "table": "watcher_sources",
                "app": "models",
                "unique_together": (("workspace_id", "profile"),),
                "pk_attr": "id",
            },
            bases=["Model"],
        ),
        # CreateModel forgets the key's name where the key is a reference.
        ops.AlterModelOptions(
            name="ProfileStats",
            options={
                "table": "profile_stats",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "What profiles are ranked by. Every profile has a row, rewritten by each of its results.",
            },
        ),
        ops.AlterModelOptions(
            name="SearchEntry",
            options={
                "table": "profile_search",
                "app": "models",
                "pk_attr": "profile_id",
                "table_description": "What finds a profile, folded. Apart from the profile, so a scrape rewrites no text index.",
            },
        ),
        *(ops.RunSQL(path.read_text("utf-8")) for path in sorted(RULES.glob("*.sql"))),
    ]

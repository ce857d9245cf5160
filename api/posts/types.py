from datetime import datetime
from enum import Enum

import strawberry

from api.planner import Node, Rows, Scope, column, field, stored
from api.profiles.types import Profile
from api.profiles.visibility import may_look_up_id
from domain.profiles.scrape import PostType

strawberry.enum(PostType, description="The kind of post.")


@strawberry.enum(description="The direction of a time series.")
class TimeOrder(Enum):
    NEWEST_FIRST = "newest_first"
    OLDEST_FIRST = "oldest_first"


@stored(
    "A post on one profile. A collaboration is a post on each of its profiles.",
    "posts",
    visible=lambda q: may_look_up_id(q, f"{q.row}.profile_id"),
)
class Post(Node):
    shortcode: str = column("Instagram's name for it.")
    type: PostType | None = column("The kind of post.")
    url: str | None = column(
        "On Instagram.",
        "coalesce({row}.url, 'https://www.instagram.com/p/' || {row}.shortcode || '/')",
    )
    thumbnail_url: str | None = column("The picture. Instagram lets these addresses expire.")
    alt_text: str | None = column("The picture, described.")
    caption: str | None = column("Plain text.")
    taken_at: datetime | None = column("When it was posted.")
    first_seen_at: datetime = column("The earliest scrape that had it.")
    last_seen_at: datetime = column("The latest scrape that had it.")


@stored(
    "A post's counts at one scrape.",
    "post_metrics",
    visible=lambda q: may_look_up_id(
        q, f"(SELECT profile_id FROM posts WHERE id = {q.row}.post_id)"
    ),
)
class PostMetric:
    likes_count: int | None = column("Null where the count was hidden.")
    comments_count: int | None = column("Null where the count was hidden.")
    scraped_at: datetime = column("The time of the scrape.")


@field(Post, Profile, "Whose post it is.")
def profile(q: Scope) -> Rows:
    return Rows([f"{q.row}.id = {q.parent}.profile_id"])

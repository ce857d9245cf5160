"""Stores scraped posts, and one metric point per post and scrape."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from domain.profiles.scrape import HIDDEN_COUNT, ScrapedPost
from domain.profiles.storing import Scrape
from domain.storage.sql import SqlFile

sql = SqlFile(__file__)

# A private account's post has this many more characters after its ordinary shortcode.
PRIVATE_TAIL = 28
SHORTEST_PRIVATE_CODE = 38

_COLUMNS = (
    "profile_id",
    "scraped_at",
    "code",
    "shortcode",
    "type",
    "url",
    "thumbnail_url",
    "alt_text",
    "caption",
    "taken_at",
    "likes_count",
    "comments_count",
    "is_measured",
)


def post_code(shortcode: str) -> str:
    return shortcode[:-PRIVATE_TAIL] if len(shortcode) >= SHORTEST_PRIVATE_CODE else shortcode


async def save_posts(scrapes: Sequence[Scrape]) -> dict[int, list[int]]:
    """At most one scrape per profile. Returns the ids of the new posts, by profile."""
    rows = [
        (profile_id, result.scraped_at, code, *_values(post))
        for profile_id, _, result in scrapes
        # Last first: among posts without a time, a higher id then means a newer post.
        for code, post in reversed(_distinct(result.recent_posts).items())
    ]
    new_posts = defaultdict(list)
    if rows:
        columns = dict(zip(_COLUMNS, zip(*rows, strict=True), strict=True))
        for profile_id, post_id in await sql.save.rows(**columns):
            new_posts[profile_id].append(post_id)
    return new_posts


def _distinct(posts: list[ScrapedPost]) -> dict[str, Any]:
    """A post that is listed twice is one post, with all that either listing knows."""
    by_code: dict[str, Any] = {}
    for post in posts:
        code = post_code(post["shortcode"])
        if first := by_code.get(code):
            by_code[code] = {**post, **{k: v for k, v in first.items() if v is not None}}
        else:
            by_code[code] = post
    return by_code


def _values(post: ScrapedPost) -> tuple[object, ...]:
    # Beside the flag for hidden likes, Instagram sends a made-up count.
    likes = HIDDEN_COUNT if post.get("likes_hidden") else post.get("likes_count")
    comments = post.get("comments_count")
    return (
        post["shortcode"],
        post.get("type"),
        post.get("url"),
        post.get("thumbnail_url"),
        post.get("alt_text"),
        post.get("caption"),
        post.get("taken_at"),
        None if likes == HIDDEN_COUNT else likes,
        None if comments == HIDDEN_COUNT else comments,
        likes is not None or comments is not None,
    )

"""Checks what a collector delivers, before it is acknowledged."""

from datetime import datetime
from typing import Any, NamedTuple

import orjson
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from domain.errors import InvalidResult
from domain.profiles import web_profile_info
from domain.profiles.counts import parse_count
from domain.profiles.scrape import ScrapedPost, ScrapeResult

MAX_POSTS = 500
MAX_RESULT_BYTES = 2 * 1024 * 1024

_POST = TypeAdapter(ScrapedPost)


class Delivery(NamedTuple):
    result: ScrapeResult
    # The result as it is kept until a worker stores it.
    json: bytes
    warnings: list[str]


def read_delivery(body: object, scraped_at: datetime | None, now: datetime) -> Delivery:
    """`scraped_at` counts only if the result has no time of its own."""
    if not isinstance(body, dict):
        raise InvalidResult("result: it must be a JSON object.", "result")
    if web_profile_info.is_web_profile_info(body):
        body = web_profile_info.to_result(body)
    try:
        result = ScrapeResult.model_validate(
            body
            | {
                "scraped_at": body.get("scraped_at") or scraped_at or now,
                "bio_links": _addresses(body.get("bio_links")),
                "is_rounded": False,
                "recent_posts": [],
            }
        )
    except ValidationError as error:
        field, reason = _first_problem(error)
        raise InvalidResult(f"{field}: {reason}.", "result", field) from None

    result.scraped_at = min(result.scraped_at, now)
    if isinstance(followers := body.get("followers_count"), str):
        result.is_rounded = parse_count(followers).is_rounded
    result.recent_posts, warnings = _usable_posts(body.get("recent_posts"))
    return Delivery(result, _as_json(result), warnings)


def _addresses(links: object) -> object:
    """Instagram gives a bio link as an object with a url; collectors may pass that on."""
    if not isinstance(links, list):
        return links
    addresses = (link.get("url") if isinstance(link, dict) else link for link in links)
    return [address for address in addresses if address]


def _usable_posts(given: Any) -> tuple[list[ScrapedPost], list[str]]:
    if given is None:
        return [], []
    if not isinstance(given, list) or len(given) > MAX_POSTS:
        raise InvalidResult(
            f"recent_posts: it must be a list of at most {MAX_POSTS} posts.",
            "result",
            "recent_posts",
        )
    posts, warnings = [], []
    for index, post in enumerate(given):
        try:
            posts.append(_POST.validator.validate_python(post))
        except ValidationError as error:
            field, reason = _first_problem(error)
            warnings.append(f"recent_posts[{index}] was dropped: {field}: {reason}.")
    return posts, warnings


def _first_problem(error: ValidationError) -> tuple[str, str]:
    problems = error.errors()
    field = problems[0]["loc"][:1]
    # Of a union's complaints, that of our own rule says the most.
    problem = max(
        (problem for problem in problems if problem["loc"][:1] == field),
        key=lambda problem: problem["type"] == "value_error",
    )
    return str(field[0]) if field else "post", problem["msg"].removeprefix("Value error, ")


def _as_json(result: ScrapeResult) -> bytes:
    try:
        json = orjson.dumps(vars(result))
    except orjson.JSONEncodeError as error:
        raise InvalidResult(f"profile_data or daily_raw: {error}.", "result") from None
    if len(json) > MAX_RESULT_BYTES:
        raise InvalidResult(f"result: it is over {MAX_RESULT_BYTES >> 20} MiB.", "result")
    if result.profile_data or result.daily_raw:
        try:
            # The worker's parser takes less nesting than orjson writes.
            from_json(json)
        except ValueError:
            raise InvalidResult(
                "profile_data or daily_raw: it is nested too deeply.", "result"
            ) from None
    return json

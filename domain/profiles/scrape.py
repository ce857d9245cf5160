"""A scrape result: the one model that every form of it is read into.

A key that is absent or null is unknown. Posts are checked one by one, so that a bad one can be
dropped; the common value of each field passes without running Python.
"""

import re
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, Required, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)
from typing_extensions import TypedDict

from domain.errors import InvalidInput
from domain.profiles.counts import MAX_COUNT, parse_count
from domain.profiles.handles import parse_handle
from domain.profiles.models import ProfileType

MAX_AI_KEYWORDS = 10
MAX_URL_LENGTH = 4000
HIDDEN_COUNT = -1
# Before Instagram existed: a missing time that was sent as 0, say.
EARLIEST = datetime(2010, 1, 1, tzinfo=UTC)
EXACT_FLOATS = 2**53

# What collectors' languages make of a missing id when they turn it into text.
_NO_ID = ("", "0", "none", "null", "undefined", "nan")
_FLOAT = re.compile(r"\d+(?:[.,]\d+|(?:[.,]\d+)?[eE]\+\d+)")


class PostType(StrEnum):
    IMAGE = "image"
    VIDEO = "video"
    CAROUSEL = "carousel"
    REEL = "reel"


def _handle(text: str) -> str:
    try:
        return parse_handle(text)
    except InvalidInput as error:
        raise ValueError(error.message.rstrip(".")) from None


def _account_id(given: object) -> object:
    """A spreadsheet or data frame makes a float of an id, which must not pass for a new account."""
    text = str(given).strip()
    if not _FLOAT.fullmatch(text):
        return given
    if text.endswith(".0") and float(text) < EXACT_FLOATS:
        return text.removesuffix(".0")
    raise ValueError(f"{text:.40} has lost digits, or is no id. Send the id as text")


def _post_count(given: object) -> int:
    return HIDDEN_COUNT if given in (-1, "-1") else parse_count(given).value


def _member(names: dict[str, str]) -> BeforeValidator:
    return BeforeValidator(lambda given: names.get(str(given).lower()))


def _moment(time: datetime) -> datetime:
    if time.year < EARLIEST.year or time.year > 9000:
        raise ValueError(f"{time.isoformat()} is not a time at which Instagram existed")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def _language(tag: str) -> str | None:
    return tag.replace("_", "-").partition("-")[0].strip().lower() or None


_FIRST_THAT_FITS = Field(union_mode="left_to_right")
_WebAddress = Annotated[
    str, StringConstraints(pattern=r"(?i)^https?://", max_length=MAX_URL_LENGTH)
]
_Unknown = Annotated[None, BeforeValidator(lambda _: None)]
_Exact = Annotated[int, Field(strict=True, ge=0, le=MAX_COUNT)]

Moment = Annotated[datetime, AfterValidator(_moment)]
Url = Annotated[_WebAddress | _Unknown, _FIRST_THAT_FITS]
Label = Annotated[str, StringConstraints(max_length=500)]
Prose = Annotated[str, StringConstraints(max_length=20_000)]
Link = Annotated[str, StringConstraints(max_length=MAX_URL_LENGTH)]
AccountId = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=64), BeforeValidator(_account_id)
]
ProfileCount = Annotated[int, BeforeValidator(lambda given: parse_count(given).value)]
PostCount = Annotated[_Exact | Annotated[int, BeforeValidator(_post_count)], _FIRST_THAT_FITS]

_PROFILE_TYPES = {type.value: type.value for type in ProfileType} | {"private": "personal"}


class ScrapedPost(TypedDict, total=False):
    shortcode: Required[Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,100}$")]]
    type: Annotated[str | None, _member({type.value: type.value for type in PostType})]
    url: Url
    thumbnail_url: Url
    alt_text: Prose | None
    caption: Prose | None
    # A missing time often comes as 1970. The post is still worth keeping.
    taken_at: Annotated[Moment | _Unknown, _FIRST_THAT_FITS]
    likes_count: PostCount | None
    comments_count: PostCount | None
    likes_hidden: bool | None


class ScrapeResult(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    handle: Annotated[str, AfterValidator(_handle)]
    external_id: AccountId | None = None
    scraped_at: Moment
    title: Label | None = None
    bio: Prose | None = None
    thumbnail_url: Url = None
    external_url: Link | None = None
    bio_links: Annotated[list[Link], Field(max_length=50)] | None = None
    category: Label | None = None
    profile_type: Annotated[str | None, _member(_PROFILE_TYPES)] = None
    language: Annotated[Label, AfterValidator(_language)] | None = None
    country: Annotated[Label, AfterValidator(lambda code: code.strip().upper() or None)] | None = (
        None
    )
    ai_keywords: (
        Annotated[list[Label], AfterValidator(lambda words: words[:MAX_AI_KEYWORDS])] | None
    ) = None
    is_verified: bool | None = None
    is_private: bool | None = None
    followers_count: ProfileCount | None = None
    # The follower count came as text such as 2.9M.
    is_rounded: bool = False
    following_count: ProfileCount | None = None
    post_count: ProfileCount | None = None
    profile_data: Any = None
    daily_raw: Any = None
    recent_posts: list[ScrapedPost] = []

    @model_validator(mode="after")
    def _blank_id_is_unknown(self) -> Self:
        if self.external_id is not None and self.external_id.lower() in _NO_ID:
            self.external_id = None
        return self

"""Finding a profile by part of its handle or title, or by a keyword."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress

import regex

from domain.errors import InvalidInput
from domain.profiles.handles import parse_handle
from domain.profiles.state import ProfileState
from domain.storage.sql import SqlFile

sql = SqlFile(__file__)

_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}])\p{Mn}+")
_LIKE_SYNTAX = regex.compile(r"[\\%_]")


def fold(text: str) -> str:
    """Drops letter case, accents and fancy fonts."""
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))


def search_term(text: str) -> str:
    """A pasted profile address stands for its handle."""
    if "/" in text:
        with suppress(InvalidInput):
            return parse_handle(text)
    return fold(text).strip().removeprefix("@")


def like_pattern(text: str) -> str:
    return "%" + _LIKE_SYNTAX.sub(r"\\\g<0>", search_term(text)) + "%"


async def index_profiles(keywords: Iterable[tuple[ProfileState, Iterable[str]]]) -> None:
    """Call it whenever a profile's handle, title or keywords have changed."""
    entries = [
        {
            "profile_id": profile.id,
            "names": f"{profile.handle}\n{fold(profile.title or '')}",
            "keywords": sorted({fold(word) for word in words}),
        }
        for profile, words in keywords
    ]
    if entries:
        await sql.index.run(entries=entries)

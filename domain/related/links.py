"""Stored links. Scrapes add and remove the pending ones; what an admin has decided stays."""

from collections.abc import Sequence
from dataclasses import asdict

from domain.errors import InvalidInput, NotFound
from domain.profiles.lookup import require_profile
from domain.profiles.state import ProfileState
from domain.related import link_parsing
from domain.related.models import LinkStatus
from domain.related.requests import Priority, request
from domain.storage.database import transaction
from domain.storage.locks import Lock, hold
from domain.storage.sql import SqlFile

sql = SqlFile(__file__)


async def store(profiles: Sequence[ProfileState]) -> set[int]:
    """Returns the profiles whose links to other profiles changed."""
    if not profiles:
        return set()
    links = [
        {
            "profile_id": profile.id,
            "url": link.url,
            "kind": link.kind,
            "platform": link.platform,
            "handle": link.handle,
        }
        for profile in profiles
        for link in link_parsing.extract(profile)
    ]
    return set(await sql.replace.column(ids=[profile.id for profile in profiles], links=links))


async def add(profile_id: int, text: str) -> int:
    """Adds an approved link from a URL or an @mention, and returns its id."""
    text = text.strip()
    is_mention = text.startswith("@")
    link = link_parsing.parse_mention(text[1:]) if is_mention else link_parsing.parse_url(text)
    if link is None:
        raise InvalidInput(
            f"Give an @handle, or an http(s) address of at most {link_parsing.MAX_URL_LENGTH}"
            " characters.",
            "url",
        )
    async with transaction():
        await hold(Lock.PROFILES)
        await require_profile(profile_id, even_if_excluded=True)
        link_id: int = await sql.add.value(profile_id=profile_id, **asdict(link))
        await review(link_id, LinkStatus.APPROVED)
    return link_id


async def review(link_id: int, status: LinkStatus) -> None:
    async with transaction():
        await hold(Lock.PROFILES)
        link = await sql.review.row(id=link_id, status=status)
        if link is None:
            raise NotFound("There is no such link.", "linkId")
        if link["handle"]:
            await request([link["profile_id"]], Priority.USER)

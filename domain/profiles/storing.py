"""Reads and writes profiles for a batch of results. Callers hold Lock.PROFILES."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from domain.profiles.identity import Registry
from domain.profiles.scrape import ScrapeResult
from domain.profiles.state import ProfileState
from domain.storage.sql import SqlFile

sql = SqlFile(__file__)


class Scrape(NamedTuple):
    """An accepted result, and whose it is."""

    profile_id: int
    collector_id: UUID
    result: ScrapeResult


async def load_registry(results: Sequence[ScrapeResult], expected_ids: list[int]) -> Registry:
    rows = await sql.concerned.rows(
        ids=expected_ids,
        handles=[result.handle for result in results],
        accounts=[result.external_id for result in results if result.external_id],
    )
    # Only an import can make a profile.
    free_ids = await sql.free_ids.column(count=len(results) - len(expected_ids))
    return Registry((ProfileState(**row) for row in rows), iter(free_ids))


async def save_registry(registry: Registry) -> None:
    changed = [registry.by_id[profile_id] for profile_id in registry.before]
    released = [
        profile.id
        for profile in changed
        if (before := registry.before[profile.id])
        and (before.handle != profile.handle or not profile.holds_handle)
    ]
    if released:
        await sql.release_handles.run(ids=released)
    await sql.save.run(profiles=changed)
    if registry.taken_handles:
        await sql.mark_taken.run(handles=registry.taken_handles)
    if registry.former_handles:
        await sql.add_former_handles.run(
            handles=[former._asdict() for former in registry.former_handles],
            taken=registry.taken_handles,
        )


async def save_daily_metrics(scrapes: Sequence[Scrape]) -> None:
    """At most one scrape per profile."""
    metrics = [
        {
            "profile_id": profile_id,
            "collector_id": str(collector_id),
            "scraped_at": result.scraped_at,
            "followers_count": result.followers_count,
            "is_rounded": result.is_rounded,
            "following_count": result.following_count,
            "post_count": result.post_count,
            "daily_raw": result.daily_raw,
        }
        for profile_id, collector_id, result in scrapes
    ]
    await sql.save_daily_metrics.run(metrics=metrics)

"""Stores a batch of results: profiles first, then all that hangs on them."""

from datetime import datetime
from uuid import UUID

from domain.insights import upkeep as insights
from domain.posts.storing import post_code, save_posts
from domain.profiles.identity import Registry
from domain.profiles.merging import merge
from domain.profiles.scrape import ScrapeResult
from domain.profiles.state import ProfileState, ProfileUpdate
from domain.profiles.storing import Scrape, load_registry, save_daily_metrics, save_registry
from domain.related import intake as related
from domain.results.finished import FinishedJob
from domain.scheduling.tracking import follow_renames, note_found

Pending = list[tuple[FinishedJob, ScrapeResult]]


async def store_results(jobs: list[FinishedJob], now: datetime) -> dict[UUID, ProfileState]:
    """Returns each job's profile. Callers hold Lock.PROFILES."""
    pending = [(job, ScrapeResult.model_validate_json(job.result)) for job in jobs if job.result]
    profiles: dict[UUID, ProfileState] = {}
    while pending:
        registry = await load_registry(
            [result for _, result in pending],
            [job.profile_id for job, _ in pending if job.profile_id],
        )
        scrapes, pending = _apply_round(registry, pending, profiles)
        await _save_round(registry, scrapes, now)
    return profiles


def _apply_round(
    registry: Registry, pending: Pending, profiles: dict[UUID, ProfileState]
) -> tuple[list[Scrape], Pending]:
    """Applies one result per profile, in memory. Further ones are left for the next round."""
    scrapes = []
    later: Pending = []
    for job, result in pending:
        if not registry.before.keys().isdisjoint(registry.concerned(result, job.profile_id)):
            later.append((job, result))
        elif profile := registry.identify(result, job.profile_id):
            profiles[job.id] = profile
            if merge(profile, result):
                scrapes.append(Scrape(profile.id, job.collector_id, result))
                if job.profile_id == profile.id:
                    day = result.scraped_at.date()
                    profile.last_daily_scrape_on = max(day, profile.last_daily_scrape_on or day)
    return scrapes, later


async def _save_round(registry: Registry, scrapes: list[Scrape], now: datetime) -> None:
    await save_registry(registry)
    await save_daily_metrics(scrapes)
    new_posts = await save_posts(scrapes)

    # A profile can also change without a scrape of its own, by losing its handle.
    scraped_at = {scrape.profile_id: scrape.result.scraped_at for scrape in scrapes}
    codes = {
        id: [post_code(post["shortcode"]) for post in result.recent_posts]
        for id, _, result in scrapes
        if id in new_posts
    }
    updates = [
        ProfileUpdate(
            before,
            registry.by_id[id],
            scraped_at.get(id, now),
            new_posts.get(id, []),
            codes.get(id, []),
        )
        for id, before in registry.before.items()
    ]
    await note_found([update for update in updates if update.after.id in scraped_at])
    await follow_renames(updates)
    await insights.absorb(updates, now)
    await related.absorb(updates, now)

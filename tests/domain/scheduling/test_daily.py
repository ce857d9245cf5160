import asyncio

import pytest

from domain.errors import LeaseLost
from domain.profiles.models import Profile
from domain.scheduling import cleanup, daily
from domain.scheduling.daily import queue_daily
from domain.scheduling.interventions import deprioritize_non_rotation, prioritize_rotation
from domain.scheduling.tracking import refresh_profile

# The queue's clock starts on a day on which "bike" and "example" have their turn; "ab" has not.


async def test_only_tracked_profiles_that_are_free_today_are_queued(queue):
    await queue.track("due", "unwatched", days_ago=5)
    await queue.db.execute(
        "DELETE FROM watcher_sources USING profiles p WHERE p.id = profile_id AND handle <> 'due'"
    )
    await queue.track("excluded", days_ago=5, sanitized_at=queue.now)
    await queue.track("paused", days_ago=5, pause_reason="not_found")
    await queue.track("bike", days_ago=0)
    await queue.track("ab")
    await refresh_profile(*await queue.track("open", days_ago=5), queue.now)

    assert await queue_daily(queue.now) == {"catch_up": 1}
    assert await queue.queued() == {"due": (10, False), "open": (60, False)}


async def test_each_group_is_leased_in_its_order_and_the_longest_unscraped_first(queue):
    await queue.track("small", followers_count=99, last_daily_scrape_on=None)
    await queue.track("bike", days_ago=2)
    await queue.track("example", days_ago=3)
    await queue.track("late", days_ago=4)
    await queue.track("later", days_ago=8)
    await queue.favor(*await queue.track("ab"))
    await queue.track("new", last_daily_scrape_on=None)

    await queue_daily(queue.now)

    assert await queue.work_off() == ["new", "ab", "later", "late", "example", "bike", "small"]


async def test_both_ends_of_the_leaderboard_and_their_candidates_are_scraped_daily(queue):
    gains = {f"up{n}": n for n in range(1, 161)} | {f"down{n}": -n for n in range(1, 161)}
    ids = await queue.track(*gains, days_ago=8)
    for week in (0, 1):
        for profile_id in ids:
            await refresh_profile(profile_id, queue.now)
        while lease := await queue.lease():
            await queue.complete(
                lease, followers_count=1000 + week * gains[lease.payload["handle"]]
            )
        await queue.settle()
        queue.wait(days=1 if week else 7)

    await queue_daily(queue.now)

    priorities = {handle: priority for handle, (priority, _) in (await queue.queued()).items()}
    for handle, gain in gains.items():
        assert priorities.get(handle, 0) == (50 if abs(gain) > 60 else 40 if abs(gain) > 10 else 0)


async def test_a_small_import_is_new_and_a_large_one_just_joins_the_rotation(queue):
    await queue.start_import(*(f"large{n}" for n in range(101)))
    await queue.start_import(*(f"small{n}" for n in range(100)))
    assert set((await queue.queued()).values()) == {(5, True), (60, False)}
    await queue.work_off(followers_count=500)
    assert not await queue_daily(queue.now)
    queue.wait(days=1)

    queued = await queue_daily(queue.now)

    assert queued.keys() == {"new", "rotation"}
    assert queued["new"] == 100 and 20 < queued["rotation"] < 50


async def test_a_profile_is_queued_once_a_day_and_caught_up_the_next(queue):
    await queue.track("bike")
    runs = await asyncio.gather(*(queue_daily(queue.now) for _ in range(4)))
    assert sum(run.total() for run in runs) == 1
    await queue.fail(await queue.lease(), "RESTRICTED")
    await queue.settle()

    queue.wait(hours=11)
    assert not await queue_daily(queue.now)
    queue.wait(hours=1)
    assert await queue_daily(queue.now) == {"catch_up": 1}


async def test_a_profile_whose_result_waits_to_be_stored_is_not_queued_again(queue):
    await queue.track("bike")
    await queue_daily(queue.now)
    queue.wait(days=1)
    await queue.complete(await queue.lease())

    assert not await queue_daily(queue.now)


async def test_queueing_rewrites_no_profile(queue):
    await queue.track("bike")
    version = await queue.db.fetchval("SELECT xmin FROM profiles")

    assert await queue_daily(queue.now)

    assert await queue.db.fetchval("SELECT xmin FROM profiles") == version


async def test_each_further_thousand_jobs_becomes_available_250_ms_later(queue):
    await queue.track(*(f"p{n}" for n in range(2 * daily.WAVE_SIZE + 1)), days_ago=5)

    await queue_daily(queue.now)

    waves = await queue.db.fetch(
        "SELECT available_at - $1, count(*) FROM collector_jobs GROUP BY 1 ORDER BY min(position)",
        queue.now,
    )
    assert [(gap.total_seconds(), n) for gap, n in waves] == [(0, 1000), (0.25, 1000), (0.5, 1)]


async def test_open_daily_jobs_are_pruned_after_two_days_and_imports_are_not(queue, monkeypatch):
    monkeypatch.setattr(cleanup, "CHUNK", 1)
    await queue.track("bike", "example")
    await queue_daily(queue.now)
    lease = await queue.lease()
    await queue.start_import("anna")
    queue.wait(days=2)
    assert not await queue_daily(queue.now)

    queue.wait(hours=2)
    assert await queue_daily(queue.now) == {"catch_up": 2}

    with pytest.raises(LeaseLost):
        await queue.complete(lease)
    assert await queue.work_off() == ["anna", "bike", "example"]


async def test_finished_jobs_go_after_14_days_unless_they_have_not_taken_effect(queue, monkeypatch):
    monkeypatch.setattr(cleanup, "CHUNK", 1)
    await queue.start_import("stored", "stored2", "failed", "aside", "unsettled", "waiting", "open")
    for _ in range(2):
        await queue.complete(await queue.lease())
    await queue.fail(await queue.lease(), "NOT_FOUND")
    await queue.settle()
    await queue.complete(await queue.lease())
    await queue.db.execute("DELETE FROM outbox")
    await queue.fail(await queue.lease(), "NOT_FOUND")
    await queue.complete(await queue.lease())

    async def left_after(**duration):
        queue.wait(**duration)
        await cleanup.delete_finished_jobs(queue.now)
        return {handle for (handle,) in await queue.db.fetch("SELECT handle FROM collector_jobs")}

    assert len(await left_after(days=14)) == 7
    assert await left_after(seconds=1) == {"aside", "unsettled", "waiting", "open"}
    assert await Profile.exists(handle="stored")


async def test_the_corrections_move_only_their_own_queued_jobs(queue):
    await queue.track("bike")
    await queue.favor(*await queue.track("ab"))
    await queue.track("new", last_daily_scrape_on=None)
    await queue.start_import("leased", "imported")
    lease = await queue.lease()
    await queue_daily(queue.now)

    assert [await deprioritize_non_rotation(), await prioritize_rotation()] == [2, 1]
    assert [await deprioritize_non_rotation(), await prioritize_rotation()] == [0, 0]

    assert await queue.queued() == {
        "imported": (5, True),
        "new": (5, True),
        "bike": (10, False),
        "ab": (20, False),
    }
    assert (await queue.job(lease))["priority"] == 60

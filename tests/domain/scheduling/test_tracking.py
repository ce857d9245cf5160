import pytest

from domain.errors import InvalidInput, LeaseLost
from domain.profiles.models import ExclusionReason, Profile
from domain.scheduling.daily import queue_daily
from domain.scheduling.tracking import refresh_profile, set_exclusion
from domain.storage.database import transaction


@pytest.fixture
async def gone(queue):
    return (await queue.track("gone", "fine"))[0]


async def report_missing(queue, profile_id, delivering=None):
    """Then `delivering` scrapes another profile; by default the same collector, False for none."""
    await refresh_profile(profile_id, queue.now)
    await queue.fail(await queue.lease(), "NOT_FOUND")
    await queue.settle()
    if delivering is not False:
        await refresh_profile((await Profile.get(handle="fine")).id, queue.now)
        await queue.complete(await queue.lease(delivering), delivering)
        await queue.settle()


async def is_paused(profile_id):
    return (await Profile.get(id=profile_id)).pause_reason == "not_found"


@pytest.mark.parametrize("resumed_by", ["refresh", "import"])
async def test_not_found_on_three_days_pauses_tracking_until_a_success(queue, gone, resumed_by):
    for _ in range(3):
        assert not await is_paused(gone)
        await report_missing(queue, gone)
        await report_missing(queue, gone)
        queue.wait(days=1)
    assert await is_paused(gone)
    await queue_daily(queue.now)
    assert "gone" not in await queue.work_off()

    if resumed_by == "refresh":
        await refresh_profile(gone, queue.now)
    else:
        await queue.start_import("gone")
    assert await queue.work_off() == ["gone"]

    assert not await is_paused(gone)
    queue.wait(hours=1)
    await report_missing(queue, gone)
    assert not await is_paused(gone)


async def test_a_success_between_reports_starts_the_count_again(queue, gone):
    for day in range(4):
        await report_missing(queue, gone)
        queue.wait(days=1)
        if day == 1:
            await refresh_profile(gone, queue.now)
            await queue.work_off()

    assert not await is_paused(gone)


async def test_a_collector_that_finds_nothing_at_all_pauses_nothing(queue, gone):
    other = await queue.add_collector()
    for delivering in (False, other, False, other, other):
        await report_missing(queue, gone, delivering)
        queue.wait(days=1)

    assert not await is_paused(gone)


async def test_a_refresh_lifts_the_open_job_and_keeps_it_from_being_pruned(queue):
    [small] = await queue.track("small", followers_count=3, last_daily_scrape_on=None)
    await queue_daily(queue.now)
    queue.wait(days=3)

    await refresh_profile(small, queue.now)
    await queue_daily(queue.now)

    assert await queue.queued() == {"small": (60, False)}
    assert await queue.work_off() == ["small"]


async def test_only_a_watched_profile_can_be_refreshed(queue):
    profile = await Profile.create(handle="stranger")

    with pytest.raises(InvalidInput, match="Nobody watches"):
        await refresh_profile(profile.id, queue.now)


async def test_an_exclusion_cancels_the_profiles_jobs_and_can_be_undone(queue):
    [anna] = await queue.track("anna", days_ago=9, pause_reason="not_found")
    await queue.start_import("anna")
    await refresh_profile(anna, queue.now)
    lease = await queue.lease()

    await set_exclusion(anna, ExclusionReason.ARCHIVED, True, queue.now)

    with pytest.raises(LeaseLost):
        await queue.complete(lease)
    assert await queue.work_off() == []
    assert await queue.items() == [("failed", "This profile is not available here.")]
    await set_exclusion(anna, ExclusionReason.ARCHIVED, False, queue.now)
    await refresh_profile(anna, queue.now)
    assert await queue.work_off() == ["anna"]


async def test_a_day_counts_also_if_the_collector_delivered_before_it_reported(queue, gone):
    fine = (await Profile.get(handle="fine")).id
    for _ in range(3):
        await refresh_profile(fine, queue.now)
        await queue.work_off()
        await report_missing(queue, gone, delivering=False)
        queue.wait(days=1)

    assert await is_paused(gone)


async def test_a_report_is_settled_without_reading_those_of_other_profiles(queue, gone):
    await queue.db.execute(
        "INSERT INTO missing_reports (profile_id, collector_id, reported_at)"
        " SELECT n, $1, $2 FROM generate_series(1000000, 1002000) n",
        *(queue.collector, queue.now),
    )
    await refresh_profile(gone, queue.now)
    await queue.fail(await queue.lease(), "NOT_FOUND")
    read = (
        "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables"
        " WHERE relname = 'missing_reports'"
    )

    async with transaction() as connection:
        before = await connection.fetchval(read)
        await queue.settle()
        assert await connection.fetchval(read) - before < 10

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from domain import clock
from domain.scheduling.ticks import Recurring, run_if_due
from tests.support.site import Site
from tests.support.stack import Stack, wait_until
from workers import schedule

MIDNIGHT = datetime(2026, 12, 31, tzinfo=UTC)


@pytest.fixture
def runs(db):
    return []


@pytest.fixture
def task(runs):
    async def run(now):
        await asyncio.sleep(0.01)
        runs.append(now)

    return Recurring("task", schedule.EVEN_HOURS, run)


async def test_each_even_hour_runs_once_however_many_workers_ask(task, runs):
    for minutes in range(0, 6 * 60, 20):
        now = MIDNIGHT + timedelta(minutes=minutes)
        await asyncio.gather(*(run_if_due(task, now) for _ in range(4)))

    assert runs == [MIDNIGHT + timedelta(hours=hour) for hour in (0, 2, 4)]


async def test_missed_ticks_run_once_at_the_next_start(task, runs):
    times = [MIDNIGHT + timedelta(minutes=minutes) for minutes in (1, 1500, 1501, 1560)]
    for now in times:
        await run_if_due(task, now)

    assert runs == [times[0], times[1], times[3]]


async def test_a_run_under_a_wrong_clock_does_not_stop_the_schedule(task, runs):
    await run_if_due(task, MIDNIGHT + timedelta(days=365))
    await run_if_due(task, MIDNIGHT)
    await run_if_due(task, MIDNIGHT - timedelta(seconds=1))

    assert runs[1:] == [MIDNIGHT]


async def test_a_failing_tick_is_tried_again_and_holds_up_no_other(task, runs, monkeypatch):
    monkeypatch.setattr(schedule, "RETRY_SECONDS", 0)
    monkeypatch.setattr(schedule, "LOOK_SECONDS", 0)
    monkeypatch.setattr(clock, "now", lambda: MIDNIGHT + timedelta(hours=2) * (len(tries) >= 3))
    tries, done = [], asyncio.Event()

    async def flaky(now):
        tries.append(len(runs))
        if len(tries) < 3:
            raise ValueError("not yet")
        if len(tries) == 4:
            done.set()

    keeping = asyncio.create_task(
        schedule.keep_schedule([Recurring("flaky", schedule.EVEN_HOURS, flaky), task])
    )
    await asyncio.wait_for(done.wait(), 20)
    keeping.cancel()
    await asyncio.gather(keeping, return_exceptions=True)

    assert tries == [0, 1, 1, 2]


def test_workers_catch_up_at_their_start_and_expire_leases(databases):
    with Stack(databases.create(), env={"POSTBOX_LEASE_SECONDS": 1}) as stack:
        site, [worker] = Site(stack), stack.workers
        wait_until(lambda: len(site.sql("SELECT FROM ticks")) == len(schedule.RECURRING))
        site.watch({"handle": "anna", "scraped_at": "2020-01-01T00:00:00Z"})
        assert worker.stop() == 0
        site.sql("UPDATE ticks SET ran_at = ran_at - interval '2 hours'")

        worker.start()

        first, second = site.lease(), site.lease()
        assert (first["job"]["type"], first["job"]["priority"]) == ("DAILY_SCRAPE", 60)
        assert second["job"] == first["job"] | {"attempts": 2}
        assert "failed" not in worker.log

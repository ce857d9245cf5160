import asyncio
from datetime import timedelta

import pytest

from domain import clock
from domain.collection import leases
from domain.collection.leases import LeaseId, NoWork, expire_leases, extend, wait_for_lease
from domain.collection.models import JobType
from domain.errors import InvalidResult, LeaseLost
from domain.scheduling.tracking import refresh_profile


async def stays():
    return False


async def test_the_regular_pool_comes_first_by_priority_then_by_age(queue):
    [daily] = await queue.track("daily")
    await queue.start_import("low", "old")
    await refresh_profile(daily, queue.now)
    await queue.start_import("new", "urgent", "lower")
    for handle, priority, is_low in [("low", 99, True), ("lower", 5, True), ("urgent", 61, False)]:
        await queue.db.execute(
            "UPDATE collector_jobs SET priority = $2, is_low_priority = $3 WHERE handle = $1",
            *(handle, priority, is_low),
        )

    assert await queue.work_off() == ["urgent", "old", "daily", "new", "low", "lower"]


async def test_a_collector_gets_only_the_types_that_it_can_and_wants_to_take(queue):
    [daily] = await queue.track("daily")
    await queue.start_import("anna")
    await refresh_profile(daily, queue.now)

    assert not await queue.lease(types=leases.leasable_types(["daily_scrape"], ["watcher_import"]))
    assert not await queue.lease(types=leases.leasable_types(None, []))
    only_daily = leases.leasable_types(["daily_scrape"], None)
    assert (await queue.lease(types=only_daily)).payload["handle"] == "daily"
    assert not await queue.lease(types=only_daily)


async def test_payloads_name_what_a_collector_needs(queue):
    [daily] = await queue.track("daily", external_id="17")
    run_id = await queue.start_import("example")
    await refresh_profile(daily, queue.now)

    assert (await queue.lease()).payload == {
        "job_type": "watcher_import",
        "run_id": run_id,
        "workspace_id": queue.workspace_id,
        "created_by": queue.user_id,
        "input_url": "https://www.instagram.com/example/",
        "dedupe_key": "handle:example",
        "name": None,
        "handle": "example",
    }
    assert (await queue.lease()).payload == {
        "job_type": "daily_scrape",
        "profile_id": daily,
        "handle": "daily",
        "external_id": "17",
    }


async def test_a_lease_lasts_five_minutes_and_can_be_extended_to_thirty(queue):
    await queue.start_import("anna")
    began, lease = queue.now, await queue.lease()
    assert lease.expires_at == began + timedelta(minutes=5)

    for minutes in range(4, 30, 4):
        queue.wait(minutes=4)
        await expire_leases(queue.now)
        await extend(queue.collector, lease.id, queue.now)
        expires_at = (await queue.job(lease))["lease_expires_at"]
        assert expires_at == began + timedelta(minutes=min(minutes + 5, 30))
        assert not await queue.lease()

    queue.wait(minutes=2)
    with pytest.raises(LeaseLost):
        await extend(queue.collector, lease.id, queue.now)


async def test_a_late_result_is_accepted_until_the_job_is_leased_again(queue):
    await queue.start_import("anna", "ben")
    anna, ben = await queue.lease(), await queue.lease()
    queue.wait(minutes=5)
    await expire_leases(queue.now)

    again = await queue.lease()
    await queue.complete(ben)

    assert again.id.job_id == anna.id.job_id and again.id != anna.id
    for call in (
        queue.complete(anna),
        queue.fail(anna, "NOT_FOUND"),
        extend(queue.collector, anna.id, queue.now),
    ):
        with pytest.raises(LeaseLost):
            await call
    assert (await queue.job(anna))["status"] == "leased"
    assert (await queue.job(ben))["status"] == "completed"


async def test_another_collector_cannot_use_a_lease(queue):
    await queue.start_import("anna")
    lease, other = await queue.lease(), await queue.add_collector()

    for call in (
        queue.complete(lease, other),
        queue.fail(lease, "NOT_FOUND", other),
        extend(other, lease.id, queue.now),
    ):
        with pytest.raises(LeaseLost):
            await call


async def test_five_expired_leases_fail_the_item_and_a_late_result_still_wins_it(queue):
    await queue.start_import("anna")
    for _ in range(5):
        lease = await queue.lease()
        queue.wait(minutes=5)
        await expire_leases(queue.now)
    await queue.settle()

    assert not await queue.lease()
    [(status, message)] = await queue.items()
    assert status == "failed" and "did not answer in time" in message

    await queue.complete(lease)
    await queue.settle()
    assert await queue.items() == [("succeeded", None)]


async def test_a_repeated_completion_answers_the_same_and_writes_nothing(queue):
    await queue.start_import("anna")
    lease = await queue.lease()
    warnings = await queue.complete(lease, followers_count=5, recent_posts=[{}])
    await queue.settle()
    before = await queue.job(lease)
    queue.wait(days=1)

    assert await queue.complete(lease, followers_count=9) == warnings != []
    assert await queue.complete(lease, followers_count="many") == warnings

    await queue.settle()
    assert await queue.job(lease) == before
    assert await queue.db.fetchval("SELECT array_agg(followers_count) FROM daily_metrics") == [5]


@pytest.mark.parametrize(
    ("result", "field"),
    [({"followers_count": "many"}, "followers_count"), ({"handle": "ben"}, "handle")],
)
async def test_an_unusable_result_names_the_field_and_leaves_the_lease_valid(queue, result, field):
    await queue.start_import("anna")
    lease = await queue.lease()

    with pytest.raises(InvalidResult, match=field):
        await queue.complete(lease, **result)

    assert await queue.complete(lease) == []


@pytest.mark.parametrize("number", ["", "x", "-1", "²", "1.1", "9" * 10])
def test_a_malformed_lease_id_is_a_lost_lease(number):
    with pytest.raises(LeaseLost):
        LeaseId.parse(f"6f1c1a52-6a52-4d0b-9d43-0c6f6f0c1a11.{number}")


async def test_a_waiting_lease_is_woken_and_holds_no_connection(queue, monkeypatch):
    monkeypatch.setattr(leases, "LOOK_AGAIN_SECONDS", 25)
    queue.now = clock.now()
    waiting = [
        asyncio.create_task(wait_for_lease(queue.collector, list(JobType), 25, stays))
        for _ in range(queue.db.get_max_size() * 3)
    ]
    await asyncio.sleep(0.1)

    async with asyncio.timeout(20):
        await queue.start_import(*(f"profile{n}" for n in range(len(waiting))))
        answers = await asyncio.gather(*waiting)

    assert len({lease.id for lease in answers}) == len(waiting)


async def test_a_waiting_lease_takes_nothing_for_a_caller_who_has_left(queue):
    async def leaves_as_a_job_comes():
        await queue.start_import("anna")
        return True

    answer = await wait_for_lease(queue.collector, list(JobType), 25, leaves_as_a_job_comes)

    assert isinstance(answer, NoWork)
    assert list(await queue.queued()) == ["anna"]

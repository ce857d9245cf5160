import asyncio

import pytest

from domain.accounts.workspaces import create_workspace
from domain.collection.models import CollectorJob
from domain.imports.models import ImportItem, ImportRun
from domain.profiles.models import DailyMetric, Profile
from domain.results import settling
from domain.storage import outbox
from domain.watching.models import Watcher


async def counters(run):
    return await ImportRun.get(id=run).values_list("status", "succeeded", "failed", "pending")


@pytest.fixture
async def refusing_ben(db):
    await db.execute("ALTER TABLE profiles ADD CONSTRAINT not_ben CHECK (handle <> 'ben')")
    yield
    await db.execute("ALTER TABLE profiles DROP CONSTRAINT IF EXISTS not_ben")


async def test_a_result_that_cannot_be_stored_is_kept_and_holds_nothing_up(queue, db, refusing_ben):
    handles = ("anna", "ben", "cleo")
    run = await queue.start_import(*handles)
    for handle in handles:
        await queue.answer(handle=handle)

    await queue.settle()
    assert await counters(run) == ("running", 2, 0, 1)
    for _ in settling.TASK.backoff:
        queue.wait(seconds=5)
        await queue.settle()

    assert await counters(run) == ("completed", 2, 1, 0)
    job = await CollectorJob.get(handle="ben")
    assert job.result["handle"] == "ben" and job.stored_at is None and "not_ben" in job.store_error

    await db.execute("ALTER TABLE profiles DROP CONSTRAINT not_ben")
    await outbox.record(outbox.Topic.FINISHED_JOB, [job.id])
    await queue.settle()
    assert await counters(run) == ("completed", 3, 0, 0)
    assert await Watcher.all().count() == 3


async def test_a_job_that_is_settled_again_by_rival_workers_takes_effect_once(queue, db):
    run = await queue.start_import("anna", "ben")
    await queue.answer(handle="anna")
    job = await CollectorJob.get(handle="anna")
    for _ in range(3):
        await outbox.record(outbox.Topic.FINISHED_JOB, [job.id])
        await asyncio.gather(queue.settle(), queue.settle())

    assert await counters(run) == ("running", 1, 0, 1)
    assert await db.fetchval("SELECT completed FROM collector_days") == 1


async def test_two_results_for_one_new_profile_in_one_batch_make_one_profile(queue):
    other = await create_workspace(queue.user_id, "Other")
    runs = [await queue.start_import("anna", workspace_id=w) for w in (None, None, other.id)]
    for count in (10, 11, 12):
        await queue.answer(handle="anna", followers_count=count)
    await queue.settle()

    assert (await Profile.get()).followers_count == (await DailyMetric.get()).followers_count == 12
    assert await Watcher.all().count() == 2
    assert [await counters(run) for run in runs] == [("completed", 1, 0, 0)] * 3


async def test_importing_an_excluded_account_under_a_new_handle_fails(queue):
    anna = await queue.imported("anna", external_id="1")
    await Profile.filter(id=anna.id).update(blocked_at=queue.now)
    await queue.imported("anna.new", external_id="1")

    item = await ImportItem.get(handle="anna.new")
    assert (item.status, item.profile_id) == ("failed", None)

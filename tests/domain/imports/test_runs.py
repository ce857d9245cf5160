import asyncio

import pytest

from domain.accounts.workspaces import create_workspace
from domain.collection.models import CollectorJob
from domain.errors import InvalidInput, LeaseLost
from domain.imports import dispatch, runs
from domain.imports.inputs import Input, from_urls
from domain.imports.models import ImportItem, ImportRun
from domain.profiles.models import Profile
from domain.storage.models import OutboxEntry
from domain.watching.models import Watcher


async def statuses(run):
    return await ImportItem.filter(run_id=run).order_by("id").values_list("status", flat=True)


async def test_the_request_makes_no_job(queue):
    inputs = from_urls(["anna"]).inputs
    await runs.start_run(queue.user_id, queue.workspace_id, inputs, queue.now)
    assert await CollectorJob.all().count() == 0
    await queue.settle()
    assert await CollectorJob.all().count() == 1


async def test_a_run_with_nothing_to_scrape_ends_at_once(queue):
    run = await ImportRun.get(id=await queue.start_import("https://www.instagram.com/p/abc/"))
    assert (run.status, run.failed, run.finished_at) == ("completed", 1, queue.now)


async def test_known_profiles_are_skipped_attached_failed_or_scraped_again(queue):
    other = await create_workspace(queue.user_id, "Other")
    await queue.imported("stale")
    queue.wait(hours=25)
    for handle in ("fresh", "excluded", "paused"):
        await queue.imported(handle)
    await Profile.filter(handle="excluded").update(archived_at=queue.now)
    await Profile.filter(handle="paused").update(pause_reason="not_found")
    handles = ("stale", "fresh", "excluded", "paused")

    own = await queue.start_import(*handles)
    elsewhere = await queue.start_import(*handles, workspace_id=other.id)

    assert await statuses(own) == ["skipped", "skipped", "failed", "pending"]
    assert await statuses(elsewhere) == ["pending", "succeeded", "failed", "pending"]
    assert await Watcher.filter(workspace=other).values_list("name", flat=True) == ["fresh"]


@pytest.mark.parametrize(("size", "place"), [(100, (False, 60)), (101, (True, 5))])
async def test_a_large_import_waits_in_the_low_pool(queue, monkeypatch, size, place):
    monkeypatch.setattr(dispatch, "CHUNK", 25)
    handles = [f"user{number}" for number in range(size)]
    await queue.start_import(*handles, handles[0])

    jobs = CollectorJob.all().order_by("position")
    assert await jobs.values_list("handle", flat=True) == handles
    assert set(await jobs.values_list("is_low_priority", "priority")) == {place}


async def test_cancelling_skips_what_is_pending_and_ends_its_leases(queue):
    run = await queue.start_import("anna", "ben", "cleo", "dora")
    await queue.answer(handle="anna")
    await queue.settle()
    await queue.answer(handle="ben")
    lease = await queue.lease()

    await runs.cancel_run(queue.user_id, run, queue.now)
    await queue.settle()

    run = await ImportRun.get(id=run)
    assert (run.status, run.succeeded, run.skipped, run.pending) == ("cancelled", 1, 3, 0)
    with pytest.raises(LeaseLost):
        await queue.complete(lease, handle="cleo")
    # The result that was already acknowledged is kept, but nobody watches it.
    assert (await Profile.all().count(), await Watcher.all().count()) == (2, 1)


async def test_one_key_makes_one_run_even_when_sent_twice_at_once(queue):
    def start(*urls):
        inputs = from_urls(list(urls)).inputs
        return runs.start_run(
            queue.user_id, queue.workspace_id, inputs, queue.now, idempotency_key="k"
        )

    first, second = await asyncio.gather(start("anna"), start("anna"))

    assert first == second and await ImportItem.all().count() == 1
    with pytest.raises(InvalidInput, match="different import"):
        await start("ben")


async def test_an_ended_run_asks_for_each_profiles_related_list_again(queue):
    await queue.start_import("anna", "ben")
    await queue.answer(handle="anna")
    await queue.settle()
    await OutboxEntry.all().delete()
    await queue.answer(handle="ben")
    await queue.settle()

    asked = await OutboxEntry.filter(topic="related").values_list("key", flat=True)
    assert set(asked) == {str(profile.id) for profile in await Profile.all()}


@pytest.mark.parametrize("change", [{"handle": "ben"}, {"name": "Ben"}])
async def test_a_key_is_refused_for_cells_that_read_alike_but_mean_something_else(queue, change):
    link = Input(2, "Open", "anna", None, "Anna")

    def start(cell):
        return runs.start_run(queue.user_id, queue.workspace_id, [cell], queue.now, None, "k")

    await start(link)
    with pytest.raises(InvalidInput, match="different import"):
        await start(link._replace(**change))

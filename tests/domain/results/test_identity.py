"""Renames, and handles that change hands."""

from datetime import timedelta

import pytest

from domain.errors import InvalidResult
from domain.profiles.models import DailyMetric, FormerHandle, Profile
from domain.scheduling.tracking import refresh_profile
from domain.watching.models import WatcherSource
from tests.support.pipeline import START


async def profiles():
    return await Profile.all().order_by("id").values_list("handle", "external_id", "pause_reason")


async def followers(profile):
    metrics = DailyMetric.filter(profile_id=profile.id).order_by("date")
    return await metrics.values_list("followers_count", flat=True)


async def test_a_new_handle_with_the_same_id_is_a_rename(pipeline):
    anna = await pipeline.imported("anna", external_id="1", followers_count=10)
    pipeline.wait(days=1)
    await pipeline.scraped(anna, handle="anna.new", external_id="1", followers_count=11)

    assert await profiles() == [("anna.new", "1", None)]
    assert await followers(anna) == [10, 11]
    assert await FormerHandle.all().values_list("handle", "is_taken") == [("anna", False)]


async def test_importing_the_new_handle_reunites_a_paused_profile(pipeline):
    anna = await pipeline.imported("anna", external_id="1")
    await Profile.filter(id=anna.id).update(pause_reason="not_found")

    assert (await pipeline.imported("anna.new", external_id="1")).id == anna.id
    assert await profiles() == [("anna.new", "1", None)]
    assert await WatcherSource.all().count() == 1


async def test_a_rename_takes_the_handle_from_the_row_that_held_it(pipeline):
    anna = await pipeline.imported("anna", external_id="1")
    await pipeline.imported("star", external_id="2")
    await pipeline.scraped(anna, handle="star", external_id="1")
    assert await profiles() == [("star", "1", None), ("star", "2", "handle_lost")]


async def test_a_stranger_under_the_handle_enters_no_history_and_gets_no_profile(pipeline):
    anna = await pipeline.imported("anna", external_id="1", followers_count=5000)
    pipeline.wait(days=1)
    anna = await pipeline.scraped(anna, external_id="2", followers_count=3)

    assert await profiles() == [("anna", "1", "handle_lost")]
    assert (anna.followers_count, await followers(anna)) == (5000, [5000])


async def test_a_profile_that_lost_its_handle_takes_no_result_without_its_id(pipeline):
    anna = await pipeline.imported("anna", external_id="1", followers_count=5000)
    await pipeline.scraped(anna, external_id="2")
    anna = await pipeline.scraped(anna, followers_count=3)
    assert (anna.followers_count, anna.pause_reason) == (5000, "handle_lost")

    anna = await pipeline.scraped(anna, handle="anna.back", external_id="1", followers_count=5001)
    assert (anna.handle, anna.followers_count, anna.pause_reason) == ("anna.back", 5001, None)
    assert await FormerHandle.all().values_list("handle", "is_taken") == [("anna", True)]


async def test_the_stranger_gets_a_profile_if_it_was_being_imported(pipeline):
    old = await pipeline.imported("anna", external_id="1", followers_count=5000)
    await WatcherSource.all().delete()
    pipeline.wait(days=2)
    new = await pipeline.imported("anna", external_id="2", followers_count=3)

    assert await profiles() == [("anna", "1", "handle_lost"), ("anna", "2", None)]
    assert (await followers(old), await followers(new)) == ([5000], [3])


async def test_a_former_handle_is_taken_once_another_account_has_it(pipeline):
    anna = await pipeline.imported("anna", external_id="1")
    await pipeline.scraped(anna, handle="anna.new", external_id="1")
    await pipeline.imported("anna", external_id="2")
    assert await FormerHandle.all().values_list("handle", "is_taken") == [("anna", True)]


async def test_two_accounts_can_swap_handles_in_one_batch(pipeline):
    first = await pipeline.imported("one", external_id="1")
    second = await pipeline.imported("two", external_id="2")
    for profile, handle in ((first, "two"), (second, "one")):
        await refresh_profile(profile.id, pipeline.now)
        await pipeline.complete({"handle": handle, "external_id": profile.external_id})
    await pipeline.work()
    assert await profiles() == [("two", "1", None), ("one", "2", None)]


async def test_a_late_result_undoes_no_rename_and_takes_no_handle(pipeline):
    long_ago = (START - timedelta(days=30)).isoformat()
    anna = await pipeline.imported("anna.new", external_id="1")
    await pipeline.scraped(anna, handle="anna", external_id="1", scraped_at=long_ago)
    await pipeline.scraped(anna, external_id="2", scraped_at=long_ago)
    assert await profiles() == [("anna.new", "1", None)]


async def test_a_result_of_neither_the_jobs_handle_nor_its_id_is_refused(pipeline):
    anna = await pipeline.imported("anna", external_id="1")
    await refresh_profile(anna.id, pipeline.now)
    lease = await pipeline.lease()
    with pytest.raises(InvalidResult, match="@ben"):
        await pipeline.complete({"handle": "ben", "external_id": "2"}, lease)
    assert await pipeline.complete({"handle": "Anna"}, lease) == []


async def test_letter_case_is_one_profile_and_punctuation_is_another(pipeline):
    for handle in ("a.b", "a_b", "ab"):
        profile = await pipeline.imported(handle)
    await pipeline.scraped(profile, handle="AB")
    assert [handle for handle, *_ in await profiles()] == ["a.b", "a_b", "ab"]

import asyncio
from contextlib import aclosing

import pytest

from domain import clock
from domain.accounts.models import Membership
from domain.accounts.users import add_user
from domain.accounts.workspaces import find_workspace
from domain.errors import NotFound
from domain.insights import feed
from domain.insights.models import ChangeKind, ProfileChange
from domain.profiles.models import Profile
from domain.storage.database import transaction
from domain.watching.watchers import Watch, watch


@pytest.fixture
async def watching(db):
    """A user's id, and that of a profile which they watch."""
    user, profile = await add_user("user"), await Profile.create(handle="anna")
    await watch([Watch((await find_workspace(user.id, None)).id, profile.id, None)])
    return user.id, profile.id


async def write(profile_id, *texts, kind=ChangeKind.BIO_CHANGED, meanwhile=None):
    async with transaction():
        await feed.record([feed.Change(profile_id, kind, clock.now(), "", text) for text in texts])
        if meanwhile:
            await meanwhile()


def follow(user_id, after=0):
    return aclosing(feed.follow_workspace(user_id, None, list(ChangeKind), after))


async def texts(change_ids, count):
    async with asyncio.timeout(10):
        return [(await ProfileChange.get(id=await anext(change_ids))).after for _ in range(count)]


async def test_a_slow_transactions_change_is_not_overtaken_and_lost(db, watching):
    user_id, profile_id = watching
    has_written, may_commit = asyncio.Event(), asyncio.Event()

    async def dawdle():
        has_written.set()
        await may_commit.wait()

    async with follow(user_id) as change_ids:
        slow = asyncio.create_task(write(profile_id, "slow", meanwhile=dawdle))
        await has_written.wait()
        quick = asyncio.create_task(write(profile_id, "quick"))
        received = asyncio.create_task(texts(change_ids, 2))
        # Time for the quick one to commit and be read, if nothing holds it back.
        await asyncio.wait([received], timeout=0.3)
        may_commit.set()
        await asyncio.gather(slow, quick)

        assert await received == ["slow", "quick"]


async def test_a_long_backlog_comes_whole_and_in_order_across_kinds(watching):
    user_id, profile_id = watching
    written = [str(number) for number in range(2 * feed.READ_BATCH + 50)]
    await write(profile_id, *written[:150])
    await write(profile_id, *written[150:160], kind=ChangeKind.RENAMED)
    await write(profile_id, *written[160:])

    async with follow(user_id) as change_ids:
        assert await texts(change_ids, len(written)) == written


async def test_without_a_cursor_the_feed_begins_now(watching):
    user_id, profile_id = watching
    await write(profile_id, "earlier")

    async with follow(user_id, after=None) as change_ids:
        received = asyncio.create_task(texts(change_ids, 1))
        while not (await asyncio.wait([received], timeout=0.05))[0]:
            await write(profile_id, "later")
        assert received.result() == ["later"]


async def test_the_feed_ends_for_someone_who_has_left_the_workspace(watching):
    user_id, profile_id = watching
    await write(profile_id, "seen")

    async with follow(user_id) as change_ids:
        await texts(change_ids, 1)
        await Membership.all().delete()
        await write(profile_id, "unseen")
        with pytest.raises(NotFound):
            await texts(change_ids, 1)

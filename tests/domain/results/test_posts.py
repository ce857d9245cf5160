from datetime import timedelta

import pytest

from domain.posts.models import Post, PostMetric
from tests.support.queue import START


async def points():
    return (
        await PostMetric.all().order_by("scraped_at").values_list("likes_count", "comments_count")
    )


async def test_each_scrape_adds_a_point_and_first_seen_stays(queue):
    post = {"shortcode": "A", "caption": "Hello", "likes_count": 5, "comments_count": 1}
    anna = await queue.imported("anna", recent_posts=[post])
    first_seen_at = queue.now
    again = {"shortcode": "A", "likes_count": 9, "thumbnail_url": "https://example.org/new"}
    await queue.scraped(anna, recent_posts=[again])

    [stored] = await Post.all()
    assert (stored.first_seen_at, stored.last_seen_at) == (first_seen_at, queue.now)
    assert (stored.caption, stored.thumbnail_url) == ("Hello", "https://example.org/new")
    assert await points() == [(5, 1), (9, None)]


@pytest.mark.parametrize("hidden", [{"likes_count": -1}, {"likes_count": 3, "likes_hidden": True}])
async def test_hidden_likes_are_null(queue, hidden):
    await queue.imported("anna", recent_posts=[{"shortcode": "A", "comments_count": 4, **hidden}])
    assert await points() == [(None, 4)]


async def test_a_post_without_counts_gets_no_point(queue):
    await queue.imported("anna", recent_posts=[{"shortcode": "A"}])
    assert (await Post.all().count(), await points()) == (1, [])


async def test_a_private_shortcode_is_stored_whole_and_is_the_same_post(queue):
    private = "Cx1abcdEFGh" + "x" * 28
    anna = await queue.imported("anna", recent_posts=[{"shortcode": "Cx1abcdEFGh"}])
    await queue.scraped(anna, recent_posts=[{"shortcode": private}])
    assert await Post.all().values_list("shortcode", flat=True) == [private]


async def test_a_post_listed_twice_is_one_row_and_a_collaboration_is_two(queue):
    twice = [{"shortcode": "A", "likes_count": 5}, {"shortcode": "A", "comments_count": 2}]
    await queue.imported("anna", recent_posts=twice)
    await queue.imported("ben", recent_posts=[{"shortcode": "A", "likes_count": 6}])
    assert (await Post.all().count(), await points()) == (2, [(5, 2), (6, None)])


async def test_a_late_result_adds_its_point_and_keeps_the_newer_caption(queue):
    post = {"shortcode": "A", "caption": "Edited", "likes_count": 9}
    anna = await queue.imported("anna", recent_posts=[post])
    await queue.scraped(
        anna,
        scraped_at=(START - timedelta(days=1)).isoformat(),
        recent_posts=[{"shortcode": "A", "caption": "Draft", "likes_count": 2}],
    )
    assert ((await Post.get()).caption, await points()) == ("Edited", [(2, None), (9, None)])


async def test_the_same_scrape_delivered_for_two_jobs_is_one_point(queue):
    result = {
        "scraped_at": START.isoformat(),
        "recent_posts": [{"shortcode": "A", "likes_count": 1}],
    }
    anna = await queue.imported("anna", **result)
    await queue.scraped(anna, **result)
    assert await points() == [(1, None)]

"""Histories for tests of growth and engagement, delivered as a collector would."""

from datetime import UTC, datetime, timedelta

from tests.support.site import LEASE, REFRESH


def days_ago(days):
    """The start of that day, which is never in the future."""
    return datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days)


def day(days):
    return days_ago(days).date().isoformat()


def result(handle, days=0, **fields):
    return {"handle": handle, "scraped_at": days_ago(days).isoformat(), **fields}


def post(shortcode, days, likes=None, comments=None, **fields):
    counts = {"likes_count": likes, "comments_count": comments}
    return {"shortcode": shortcode, "taken_at": days_ago(days).isoformat(), **counts, **fields}


def track(site, **histories):
    """`track(site, anna={7: 100, 0: 130})`: followers by days ago. Returns the ids by handle."""
    results = {
        handle: [result(handle, days, followers_count=count) for days, count in history.items()]
        for handle, history in histories.items()
    }
    ids = dict(zip(results, site.watch(*(own.pop(0) for own in results.values())), strict=True))
    while waiting := [handle for handle, own in results.items() if own]:
        for handle in waiting:
            assert site.user(REFRESH, id=ids[handle])["errors"] == []
        while lease := site.collector(LEASE)["lease"]:
            site.deliver(lease, results[lease["job"]["handle"]].pop(0))
        site.wait_for_workers()
    return ids

"""A user's daily scrapes, from the command that queues them to the end of the subscription."""

from tests.support.site import FAIL
from tests.support.stack import wait_until

FIELDS = "dailyScrapeProgress { total pending succeeded failed completedAt }"
QUERY, SUBSCRIPTION = f"{{ {FIELDS} }}", f"subscription {{ {FIELDS} }}"


def watch_overdue(site, *handles, user=None):
    long_ago = "2020-01-01T00:00:00Z"
    return site.watch(*({"handle": h, "scraped_at": long_ago} for h in handles), user=user)


def counts(state):
    return state["total"], state["pending"], state["succeeded"], state["failed"]


def test_results_failures_and_cancellations_move_it_until_it_completes(site):
    watch_overdue(site, "anna", "ben", "cleo")
    watch_overdue(site, "other", user=site.outsider)
    with site.user.subscribe(SUBSCRIPTION) as states:
        assert counts(next(states)) == (0, 0, 0, 0)
        assert site.stack.run("queue-daily").stdout == "Profiles queued: 4\n  new: 4\n"
        assert counts(next(states)) == (3, 3, 0, 0)
        leases = {lease["job"]["handle"]: lease for lease in (site.lease() for _ in range(4))}

        site.deliver(leases["anna"], {"handle": "anna"})
        assert counts(next(states)) == (3, 2, 1, 0)
        site.collector(FAIL, id=leases["ben"]["id"], code="RESTRICTED")
        assert counts(next(states)) == (3, 1, 1, 1)
        site.admin(
            "mutation ($id: ID!) { cancelJob(jobId: $id) { warnings } }",
            id=leases["cleo"]["job"]["id"],
        )
        *_, last = states

    assert counts(last) == (3, 0, 1, 2) and last["completedAt"]
    assert site.user(QUERY) == last
    assert counts(site.outsider(QUERY)) == (1, 1, 0, 0)
    assert site.outsider(QUERY)["completedAt"] is None


def test_a_subscription_begun_after_the_days_completion_goes_on(site):
    watch_overdue(site, "anna")
    site.stack.run("queue-daily")
    site.deliver(site.lease(), {"handle": "anna"})
    completed_at = wait_until(lambda: site.user(QUERY)["completedAt"])

    with site.user.subscribe(SUBSCRIPTION) as states:
        assert counts(next(states)) == (1, 0, 1, 0)
        [ben] = watch_overdue(site, "ben")
        site.stack.run("queue-daily")
        state = next(states)
        assert (counts(state), state["completedAt"]) == ((2, 1, 1, 0), completed_at)
        site.exclude(ben)
        assert counts(next(states)) == (1, 0, 1, 0)


def test_the_corrections_say_how_many_jobs_they_moved(site):
    site.start_import("anna")
    site.wait_for_workers()

    assert site.stack.run("deprioritize-non-rotation").stdout == "Jobs moved: 1\n"
    assert site.stack.run("prioritize-rotation").stdout == "Jobs raised: 0\n"

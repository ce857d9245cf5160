"""From an import to the reads, through real processes and sockets."""

from tests.support.site import COMPLETE, FAIL, LEASE, PROGRESS

PROFILE = """query ($handle: String) {
  profile(handle: $handle) {
    handle title followersCount profileType url
    dailyMetrics { followersCount isRounded }
    posts { nodes { id shortcode type takenAt latestMetric { likesCount commentsCount } } }
    watchers { name sources { handle isAvailable } }
  }
}"""
ANNA = {
    "handle": "anna",
    "title": "Anna",
    "followers_count": 1200,
    "profile_type": "creator",
    "recent_posts": [
        {"shortcode": "pinned", "taken_at": "2024-01-01T10:00:00Z", "likes_count": 7},
        {
            "shortcode": "new",
            "type": "reel",
            "taken_at": "2025-03-01T10:00:00.250+02:00",
            "likes_count": 50,
            "comments_count": 2,
        },
    ],
}


def test_an_import_becomes_a_watched_profile_with_history(site):
    run = site.start_import("https://www.instagram.com/Anna/", name="Our Anna")
    lease = site.lease()
    assert lease["job"]["payload"]["dedupe_key"] == "handle:anna"

    answer = site.collector(COMPLETE, id=lease["id"], result=ANNA)

    assert answer == {"job": {"status": "COMPLETED"}, "warnings": [], "errors": []}
    assert site.finish(run) == run | {"status": "COMPLETED", "pending": 0, "succeeded": 1}
    profile = site.user(PROFILE, handle="@anna")
    newest, pinned = profile.pop("posts")["nodes"]
    assert profile == {
        "handle": "anna",
        "title": "Anna",
        "followersCount": 1200,
        "profileType": "CREATOR",
        "url": "https://www.instagram.com/anna/",
        "dailyMetrics": [{"followersCount": 1200, "isRounded": False}],
        "watchers": [{"name": "Our Anna", "sources": [{"handle": "anna", "isAvailable": True}]}],
    }
    assert (newest["type"], newest["takenAt"]) == ("REEL", "2025-03-01T08:00:00.25+00:00")
    assert pinned["latestMetric"] == {"likesCount": 7, "commentsCount": None}
    metrics = site.user(
        "query ($id: ID!) { postMetrics(postId: $id) { nodes { likesCount } } }", id=newest["id"]
    )
    assert metrics == {"nodes": [{"likesCount": 50}]}


def test_progress_moves_with_each_job_and_always_adds_up(site):
    run = site.start_import("anna", "ben", "not a handle", "ANNA")
    with site.user.subscribe(PROGRESS, id=run["id"]) as states:
        seen = [next(states)]
        site.deliver(site.lease(), ANNA)
        while seen[-1]["succeeded"] == 0:
            seen.append(next(states))
        assert seen[-1]["pending"] == 1
        site.collector(FAIL, id=site.lease()["id"], code="NOT_FOUND", message="It is a 404.")
        seen += states

    for state in seen:
        assert sum(state[key] for key in ("pending", "succeeded", "failed", "skipped")) == 4
    assert seen[-1]["status"] == "COMPLETED"
    items = site.user(
        "query ($id: ID!) { importRun(id: $id) { items { nodes { row status message } } } }",
        id=run["id"],
    )["items"]["nodes"]
    assert [item["status"] for item in items] == ["SUCCEEDED", "FAILED", "FAILED", "SKIPPED"]
    assert items[1]["message"] == "The profile was not found. It is a 404."
    assert items[3]["message"] == "A repeat of row 1."


def test_one_request_completes_a_job_and_leases_the_next(site):
    site.start_import("anna", "ben")
    data = site.collector.response(
        """mutation ($id: ID!) {
          completeJob(input: {leaseId: $id, result: {handle: "anna"}}) { job { status } }
          leaseJob { lease { job { handle } } }
        }""",
        id=site.lease()["id"],
    )["data"]

    assert data == {
        "completeJob": {"job": {"status": "COMPLETED"}},
        "leaseJob": {"lease": {"job": {"handle": "ben"}}},
    }


def test_a_rate_limit_pauses_the_run_until_the_collector_is_back(site):
    run = site.start_import("anna")
    paused = "subscription ($id: ID!) { importProgress(runId: $id) { status pausedUntil } }"
    lease = site.lease()
    with site.user.subscribe(paused, id=run["id"]) as states:
        assert next(states) == {"status": "RUNNING", "pausedUntil": None}
        answer = site.collector(FAIL, id=lease["id"], code="RATE_LIMITED")
        assert answer["job"] == {"status": "QUEUED", "attempts": 0}
        assert answer["retryAfterSeconds"] == 60
        state = next(states)
        assert state["status"] == "PAUSED" and state["pausedUntil"]
        assert site.collector(LEASE)["lease"] is None

        site.sql("UPDATE collectors SET cooldown_until = now() + interval '0.1 s'")

        assert next(states)["status"] == "RUNNING"
    assert site.lease()["job"]["handle"] == "anna"

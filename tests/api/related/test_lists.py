"""Related lists and their events, through real workers and sockets."""

import pytest

RELATED = """query ($id: ID!, $notExcluded: Boolean! = true, $first: Int! = 25) {
  relatedProfiles(profileId: $id, notExcluded: $notExcluded, first: $first) { profile { handle } }
}"""
CALCULATE = """mutation ($id: ID!) {
  calculateRelatedProfiles(profileId: $id) { profile { relatedProfilesStatus } errors { code } }
}"""
EVENTS = """subscription ($id: ID, $since: DateTime) {
  relatedProfilesCalculated(profileId: $id, since: $since) {
    status error calculatedAt profile { handle relatedProfiles { profile { handle } } }
  }
}"""
LONG_AGO = "2020-01-01T00:00:00Z"


def baker(handle, followers=1000):
    return {"handle": handle, "bio": "sourdough bread", "followers_count": followers}


def handles(entries):
    return [entry["profile"]["handle"] for entry in entries]


def calculate(site, profile_id):
    assert site.user(CALCULATE, id=profile_id)["errors"] == []
    site.wait_for_workers()


def test_an_import_ends_with_lists_that_explain_themselves(site):
    site.watch(baker("anna"), baker("ben", 2000))
    assert site.user(
        """{ profile(handle: "anna") { relatedProfilesStatus relatedProfiles {
          profile { handle } relevanceScore matchReason factors { kind points }
        } } }"""
    ) == {
        "relatedProfilesStatus": "COMPLETED",
        "relatedProfiles": [
            {
                "profile": {"handle": "ben"},
                "relevanceScore": 31,
                "matchReason": "Shared keywords: bread, sourdough",
                "factors": [
                    {"kind": "POPULARITY", "points": 4},
                    {"kind": "KEYWORDS", "points": 12},
                    {"kind": "FOLLOWER_SIMILARITY", "points": 15},
                ],
            }
        ],
    }


def test_exclusion_applies_when_reading_and_before_the_limit(site):
    anna, ben, _ = site.watch(baker("anna"), baker("ben", 2000), baker("cleo"))
    site.exclude(ben)
    assert handles(site.user(RELATED, id=anna, first=1)) == ["cleo"]
    assert handles(site.admin(RELATED, id=anna)) == ["cleo"]
    assert handles(site.admin(RELATED, id=anna, notExcluded=False)) == ["ben", "cleo"]
    assert site.user.fault(RELATED, id=anna, notExcluded=False) == "FORBIDDEN"
    assert site.user(RELATED, id=ben) == []
    assert site.user(CALCULATE, id=ben) == {"profile": None, "errors": [{"code": "NOT_FOUND"}]}
    site.exclude(ben, False)
    assert handles(site.user(RELATED, id=anna)) == ["ben", "cleo"]


@pytest.mark.parametrize("since", [None, "2999-01-01T00:00:00Z"])
def test_a_click_brings_an_event_with_the_new_list(site, since):
    [anna] = site.watch(baker("anna"))
    site.watch(baker("ben"))
    with site.outsider.socket() as socket:
        variables = {"id": anna, "since": since}
        socket.send(type="subscribe", id="1", payload={"query": EVENTS, "variables": variables})
        with pytest.raises(TimeoutError):
            socket.receive(seconds=1)
        calculate(site, anna)
        event = next(socket.values())
    assert (event["status"], event["error"]) == ("COMPLETED", None)
    assert handles(event["profile"]["relatedProfiles"]) == ["ben"]


def test_since_replays_what_the_viewer_watches_and_may_see_then_goes_on(site):
    anna, ben, cleo, hidden = site.watch(*map(baker, ["anna", "ben", "cleo", "hidden"]))
    [foreign] = site.watch(baker("foreign"), user=site.outsider)
    for profile_id in (cleo, anna, hidden, foreign, ben, anna):
        calculate(site, profile_id)
    site.exclude(hidden)

    with site.user.subscribe(EVENTS, since=LONG_AGO) as events:
        seen = [next(events) for _ in range(3)]
    assert handles(seen) == ["cleo", "ben", "anna"]
    with site.user.subscribe(EVENTS, since=seen[1]["calculatedAt"]) as events:
        assert next(events) == seen[2]
        calculate(site, foreign)
        calculate(site, cleo)
        assert handles([next(events)]) == ["cleo"]


def test_an_excluded_profile_cannot_be_followed(site):
    [anna] = site.watch(baker("anna"))
    site.exclude(anna)
    with site.user.socket() as socket:
        variables = {"id": anna, "since": LONG_AGO}
        socket.send(type="subscribe", id="1", payload={"query": EVENTS, "variables": variables})
        assert socket.receive()["payload"][0]["extensions"]["code"] == "NOT_FOUND"


def test_a_failure_is_an_event_too_and_keeps_the_list(site):
    anna, _ = site.watch(baker("anna"), baker("ben"))
    with site.user.subscribe(EVENTS, id=anna, since=LONG_AGO) as events:
        assert next(events)["status"] == "COMPLETED"
        site.sql("ALTER TABLE related_profiles ADD CONSTRAINT broken CHECK (false) NOT VALID")
        try:
            calculate(site, anna)
            event = next(events)
        finally:
            site.sql("ALTER TABLE related_profiles DROP CONSTRAINT broken")
    assert event["status"] == "FAILED"
    assert event["error"] == "The calculation failed. It will be tried again."
    assert handles(event["profile"]["relatedProfiles"]) == ["ben"]


def test_the_commands_rescore_and_find_again(site):
    site.watch(baker("anna"), baker("ben"))
    scores = '{ profile(handle: "anna") { relatedProfiles { relevanceScore } } }'

    def run(*arguments):
        output = site.stack.run(*arguments).stdout.strip()
        site.wait_for_workers()
        return output, site.user(scores)["relatedProfiles"][0]["relevanceScore"]

    assert run("recalculate-related-scores") == ("Lists queued: 2", 25 + 5 + 15)
    assert run("queue-related") == ("Profiles queued: 0", 45)
    assert run("queue-related", "--all") == ("Profiles queued: 2", 31)

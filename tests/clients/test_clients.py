"""The same operations through each client library."""

import json
import signal

import pytest

from tests.support.site import IMPORT, PROGRESS

every_client = pytest.mark.parametrize("client", ["apollo", "graphql-ws", "graphql-sse"])


@pytest.fixture
def send(site, node, client):
    """Returns an iterator of the client's answers."""

    def send(query, token=None, **variables):
        url, token = f"{site.stack.url}/graphql", token or site.user.token
        return node("run.js", client, url, token, query, json.dumps(variables))

    return send


def progress(answer):
    run = answer["data"]["importProgress"]
    return run["status"], run["succeeded"]


def reason(answer):
    return answer.get("failure") or answer["errors"][0]["message"]


def deliver_one(site):
    lease = site.lease()
    site.deliver(lease, {"handle": lease["job"]["handle"]})


@every_client
def test_a_query_with_variables_and_fragments(site, send):
    [profile_id] = site.watch(
        {"handle": "rye", "bio": "Brot 🥖\nund mehr", "recent_posts": [{"shortcode": "Loaf1"}]}
    )
    [answer] = send(
        """query One($id: ID!) { node(id: $id) { id ...Card } }
        fragment Card on Profile { bio latest: posts(first: 1) { nodes { id shortcode } } }""",
        id=profile_id,
    )
    profile = answer["data"]["node"]
    assert (profile["id"], profile["bio"]) == (profile_id, "Brot 🥖\nund mehr")
    assert [post["shortcode"] for post in profile["latest"]["nodes"]] == ["Loaf1"]


@every_client
def test_a_mutation_runs_once(site, send):
    [answer] = send(IMPORT, input={"urls": ["rye", "spelt"]})
    assert answer["data"]["importWatchers"]["run"]["total"] == 2
    assert site.sql("SELECT count(*) FROM import_runs") == [(1,)]


@pytest.mark.parametrize("client", ["apollo"])
def test_an_upload(site, send):
    file = {"name": "bäcker.csv", "text": "name,username\nRye,rye\nSpelt,spelt\n"}
    [answer] = send(IMPORT, input={"file": file})
    assert answer["data"]["importWatchers"]["errors"] == []
    run_id = answer["data"]["importWatchers"]["run"]["id"]
    run = site.user("query ($id: ID!) { importRun(id: $id) { fileName total } }", id=run_id)
    assert run == {"fileName": "bäcker.csv", "total": 2}


@every_client
def test_a_subscription_follows_a_run_to_its_end(site, send):
    answers = send(PROGRESS, id=site.start_import("rye", "spelt")["id"])
    assert progress(next(answers))[1] == 0
    deliver_one(site)
    assert ("RUNNING", 1) in map(progress, answers)
    deliver_one(site)
    assert progress(list(answers)[-1]) == ("COMPLETED", 2)


@every_client
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_a_subscription_goes_on_after_a_restart(site, send, how):
    [api] = site.stack.apis
    answers = send(PROGRESS, id=site.start_import("rye")["id"])
    assert progress(next(answers))[1] == 0
    api.stop(how)
    api.start()
    api.wait_until_ready(site.stack.url)
    deliver_one(site)
    assert progress(list(answers)[-1]) == ("COMPLETED", 1)


@every_client
@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("{ nonsense }", "BAD_INPUT"),
        ("{ collector { name } }", "FORBIDDEN"),
        ("subscription { importProgress { status } }", "BAD_INPUT"),
    ],
)
def test_an_error_arrives_with_its_code(send, query, code):
    [answer] = send(query)
    assert answer["errors"][0]["extensions"]["code"] == code


@every_client
def test_another_users_run_is_not_found(site, send):
    [answer] = send(PROGRESS, site.outsider.token, id=site.start_import("rye")["id"])
    assert answer["errors"][0]["extensions"]["code"] == "NOT_FOUND"


@every_client
def test_a_wrong_token_is_named_as_the_cause(send):
    [answer] = send("{ viewer { name } }", "wrong")
    assert "token" in reason(answer)


@every_client
def test_a_revoked_token_ends_a_subscription_with_the_cause(site, send):
    answers = send(PROGRESS, id=site.start_import("rye")["id"])
    next(answers)
    site.sql("UPDATE tokens SET revoked_at = now()")
    assert "token" in reason(list(answers)[-1])

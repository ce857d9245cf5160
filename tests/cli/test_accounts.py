import httpx

from tests.support.databases import query


def ask(stack, token, selection):
    headers = {"Authorization": f"Bearer {token}"}
    answer = httpx.post(f"{stack.url}/graphql", json={"query": selection}, headers=headers)
    return answer.json()["data"]


def test_a_new_user_gets_a_token_and_a_workspace(stack):
    (token,) = stack.run("user", "add", "Zoë").stdout.splitlines()
    viewer = ask(stack, token, "{ viewer { name workspaces { id } } }")["viewer"]
    assert (viewer["name"], len(viewer["workspaces"])) == ("Zoë", 1)


def test_a_taken_name_is_refused(stack):
    stack.add_user("taken")
    done = stack.run("user", "add", "Taken", "--admin", check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_a_user_who_lost_their_token_gets_another(stack):
    lost = stack.add_user("forgetful")
    found = stack.run("user", "token", "forgetful").stdout.strip()
    assert found != lost
    assert ask(stack, found, "{ viewer { name } }") == {"viewer": {"name": "forgetful"}}
    assert stack.run("user", "token", "nobody at all", check=False).returncode == 1


def test_a_collector_can_be_limited_to_job_types_that_exist(stack):
    token = stack.add_collector("nightly", "daily_scrape")
    assert ask(stack, token, "{ collector { name } }") == {"collector": {"name": "nightly"}}
    stored = "SELECT capabilities FROM collectors WHERE name = 'nightly'"
    assert query(stack.urls.database_url, stored) == [(["daily_scrape"],)]
    refused = stack.run("collector", "add", "typo", "--capability", "daily", check=False)
    assert (refused.returncode, "daily_scrape" in refused.stderr) == (1, True)

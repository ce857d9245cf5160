"""Statuses, masking, and what the log may hold."""

import json
from contextlib import contextmanager

import pytest

from tests.support.client import Client
from tests.support.site import LEASE

STRICT = {"Accept": "application/graphql-response+json"}


@contextmanager
def broken(site, table, column):
    site.sql(f"ALTER TABLE {table} RENAME {column} TO gone")
    try:
        yield
    finally:
        site.sql(f"ALTER TABLE {table} RENAME gone TO {column}")


@pytest.mark.parametrize(
    ("caller", "query", "status", "code"),
    [
        ("user", "{ nothing }", 400, "BAD_INPUT"),
        ("user", "subscription { relatedProfilesCalculated { status } }", 400, "BAD_INPUT"),
        ("nobody", "{ viewer { id } }", 401, "UNAUTHENTICATED"),
        ("collector", "{ viewer { id } }", 403, "FORBIDDEN"),
        ("user", "{" + "__typename " * 31 + "}", 422, "QUERY_TOO_COSTLY"),
    ],
)
def test_only_a_client_that_asks_for_statuses_gets_them(site, caller, query, status, code):
    for headers, expected in ((STRICT, status), (None, 200)):
        response = getattr(site, caller).request("POST", "/graphql", headers, json={"query": query})
        assert response.status_code == expected
        assert response.json()["errors"][0]["extensions"] == {"code": code}


def test_neither_get_nor_a_plain_form_can_write(site):
    mutation = {"query": 'mutation { createWorkspace(name: "new") { errors { code } } }'}
    assert site.user.request("GET", "/graphql", params=mutation).status_code == 405
    assert site.user.request("POST", "/graphql", data=mutation).status_code == 415
    assert not site.sql("SELECT FROM workspaces WHERE name = 'new'")


def test_a_fault_in_a_later_fields_arguments_comes_before_any_write(site):
    mutation = """mutation ($name: String = "second") {
      a: createWorkspace(name: "new") { errors { code } }
      b: createWorkspace(name: $name) { errors { code } }
    }"""
    assert site.user.fault(mutation, name=None) == "BAD_INPUT"
    assert not site.sql("SELECT FROM workspaces WHERE name = 'new'")


def test_a_wrong_token_is_an_event_to_a_client_that_takes_only_events(site):
    with Client(site.stack.url, "pbx_wrong").events("{ viewer { name } }") as events:
        [answer] = events
    assert answer["errors"][0]["extensions"]["code"] == "UNAUTHENTICATED"


def test_an_internal_error_is_masked_on_every_transport_and_logged_under_its_id(site):
    user, request = site.user, {"query": "{ viewer { tokens { name } } }"}
    with broken(site, "tokens", "name"), user.socket() as socket, user.events(**request) as events:
        socket.send(type="subscribe", id="1", payload=request)
        errors = [
            *user.response(**request)["errors"],
            *socket.receive()["payload"],
            *next(events)["errors"],
        ]
    log = site.stack.apis[0].log.splitlines()
    assert len(errors) == 3
    for error in errors:
        assert error["extensions"]["code"] == "INTERNAL"
        assert "column" not in str(error)
        [line] = [line for line in log if error["extensions"]["requestId"] in line]
        assert "UndefinedColumnError" in json.loads(line)["exception"]


def test_an_internal_error_of_a_route_is_masked_and_no_token_is_logged(site):
    wrong = Client(site.stack.url, "pbx_wrong")
    assert wrong.fault(LEASE) == "UNAUTHENTICATED"
    made = site.user('mutation { createToken(name: "new") { secret } }')["secret"]
    with broken(site, "tokens", "last_used_at"):
        failed = site.collector.request("POST", "/api/collector/jobs/lease")
        with Client(site.stack.url, made).socket(initialise=False) as socket:
            socket.send(type="connection_init", payload={"Authorization": f"Bearer {made}"})
            assert socket.close_code() == 1013

    log, error = site.stack.apis[0].log, failed.json()["error"]
    assert (failed.status_code, error["code"]) == (500, "INTERNAL")
    assert "column" not in error["message"]
    assert error["message"].split()[-1].rstrip(".") in log
    for token in (wrong.token, made, site.user.token, site.collector.token):
        assert token not in log

"""Each limit on one request: the most that passes, and a clear refusal just past it."""

import json
import socket
from urllib.parse import urlsplit

import pytest
from graphql import get_introspection_query

from tests.support.site import IMPORT, LEASE

JSON = {"Content-Type": "application/json"}


def refusal(client, query, **variables):
    [error] = client.response(query, **variables)["errors"]
    return f"{error['extensions']['code']}: {error['message']}"


def repeated(count, template):
    return " ".join(template.replace("#", str(number)) for number in range(count))


def nested(depth):
    fields = ["viewer", *["workspaces", "owner"] * depth][: depth - 1]
    return "{ " + "".join(f"{field} {{ " for field in fields) + "__typename" + " }" * depth


def spread(times):
    """A fragment of 100 fields, counted wherever it is spread."""
    fields = "id name isAdmin __typename " * 25
    return "{" + repeated(times, "a#: viewer { ...F }") + f"}} fragment F on User {{ {fields} }}"


DOCUMENTS = {
    "100,000 characters": (100_000, lambda n: "{ __typename }".ljust(n)),
    "4,000 tokens": (4000, lambda n: "#\n" * (n - 3) + "{ __typename }"),
    "nested more than 20 deep": (20, nested),
    "100 aliases": (100, lambda n: "{" + repeated(n, "a#: __typename") + "}"),
    "more than 30 times": (30, lambda n: "{" + "__typename " * n + "}"),
    "3000 fields": (29, spread),
}


@pytest.mark.parametrize("limit", DOCUMENTS)
def test_a_documents_size(site, limit):
    most, document = DOCUMENTS[limit]
    assert "errors" not in site.user.response(document(most))
    message = refusal(site.user, document(most + 1))
    assert message.startswith("QUERY_TOO_COSTLY") and limit in message


def test_fragments_that_double_or_circle_are_refused(site):
    doubling = " ".join(
        f"fragment F{n - 1} on User {{ workspaces {{ owner {{...F{n}}} members {{...F{n}}} }} }}"
        for n in range(1, 41)
    )
    query = f"{{ viewer {{ ...F0 }} }} {doubling} fragment F40 on User {{ id }}"
    assert site.user.fault(query) == "QUERY_TOO_COSTLY"
    assert "within itself" in refusal(site.user, "{ ...F } fragment F on Query { ...F }")


def test_a_page_size(site):
    query = "query ($first: Int!) { profiles(first: $first) { nodes { id } } }"
    assert site.user(query, first=1000) == {"nodes": []}
    for first in (1001, -1):
        expected = f"BAD_INPUT: `first` must be from 0 to 1000, not {first}."
        assert refusal(site.user, query, first=first) == expected


def test_cost_multiplies_through_fragments_variables_and_defaults(site):
    query = """query ($profiles: Int! = 1000, $posts: Int!, $deep: Boolean! = false) {
      profiles(first: $profiles) { edges { node { ...Posts } } }
    }
    fragment Posts on Profile {
      posts(first: $posts) { nodes { id metrics @include(if: $deep) { nodes { likesCount } } } }
    }"""
    assert site.user(query, posts=100) == {"edges": []}
    assert site.user(query, profiles=10, posts=100, deep=True) == {"edges": []}
    for variables in ({"posts": 300}, {"posts": 100, "deep": True}):
        assert "over 500,000 values" in refusal(site.user, query, **variables)


def test_cost_counts_aliases_and_a_mutations_payload(site):
    page = "a#: profiles(first: 1000) { nodes { posts(first: 100) { nodes { id } } } }"
    assert site.user.fault("{" + repeated(3, page) + "}") == "QUERY_TOO_COSTLY"
    mutation = """mutation { createWorkspace(name: "new") { workspace {
      importRuns(first: 1000) { nodes { items(first: 1000) { nodes { id } } } }
    } } }"""
    assert site.user.fault(mutation) == "QUERY_TOO_COSTLY"
    assert not site.sql("SELECT FROM workspaces WHERE name = 'new'")


def test_introspection_passes_unless_it_multiplies_itself(site):
    assert site.user(get_introspection_query(True, True, True, True, True))["types"]
    fields = repeated(90, "a#: fields { name description type { name } }")
    assert "20,000 values" in refusal(site.user, f"{{ __schema {{ types {{ {fields} }} }} }}")


def test_a_variables_size(site):
    def with_input(**input):
        return refusal(site.user, IMPORT, input=input)

    assert site.start_import("anna", name="a" * 100_000)
    assert "100,000 characters" in with_input(name="a" * 100_001)
    assert "150,000 entries" in with_input(urls=["a"] * 150_001)
    assert "no field 'url'. Its fields are workspaceId, urls" in with_input(url=1)
    assert "1,000 entries" in refusal(site.collector, LEASE, types=["DAILY_SCRAPE"] * 1001)


def test_a_text_to_look_for(site):
    query = "query ($text: String) { profiles(filter: {search: $text}) { totalCount } }"
    assert site.user(query, text="a" * 1000) == {"totalCount": 0}
    expected = "BAD_INPUT: `search` may have 1,000 characters."
    assert refusal(site.user, query, text="a" * 1001) == expected
    written_out = f'{{ workspace {{ watchers(search: "{"a" * 1001}") {{ totalCount }} }} }}'
    assert refusal(site.user, written_out) == expected


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_bodys_size(site, is_chunked):
    def post(client, size):
        body = json.dumps({"query": "{ __typename }"}).encode().ljust(size)
        return client.request("POST", "/graphql", JSON, content=[body] if is_chunked else body)

    for client, most in ((site.nobody, 128 << 10), (site.user, 32 << 20)):
        assert post(client, most).status_code == 200
        refused = post(client, most + 1)
        assert refused.status_code == 413
        assert f"{most >> 10:,} KiB" in refused.json()["errors"][0]["message"]


def test_a_body_of_countless_tiny_values(site):
    body = b'{"query": "{ __typename }", "extensions": {"a": [' + b"[]," * 500_000 + b"0]}}"
    refused = site.user.request("POST", "/graphql", JSON, content=body)
    assert refused.status_code == 413
    assert "1,000,000 commas" in refused.json()["errors"][0]["message"]


def test_headers_that_do_not_end(site):
    address = urlsplit(site.stack.url)
    with socket.create_connection((address.hostname, address.port), timeout=30) as connection:
        connection.sendall(b"GET /graphql HTTP/1.1\r\nX-Long: ".ljust((64 << 10) + 1, b"a"))
        assert connection.makefile("rb").read().endswith(b"headers are over 64 KiB.")

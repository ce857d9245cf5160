import json

import pytest

PREVIEW = "previewImport(input: $input) { preview { handles } errors { code message } }"
QUERY = f"mutation ($input: ImportWatchersInput!) {{ {PREVIEW} }}"
OPERATIONS = json.dumps({"query": QUERY, "variables": {"input": {"file": None}}})
MAP = '{"0": ["variables.input.file"]}'
FILE = ("list.txt", b"anna\n")
BOUNDARY = {"Content-Type": "multipart/form-data; boundary=b"}


def upload(client, **parts):
    parts = {"operations": OPERATIONS, "map": MAP, "0": FILE} | parts
    files = {
        name: part if isinstance(part, tuple) else (None, part)
        for name, part in parts.items()
        if part is not None
    }
    return client.request("POST", "/graphql", files=files)


def test_two_fields_can_read_the_same_file(site):
    query = f"mutation ($input: ImportWatchersInput!) {{ a: {PREVIEW} b: {PREVIEW} }}"
    operations = json.dumps({"query": query, "variables": {"input": {"file": None}}})
    answer = {"preview": {"handles": ["anna"]}, "errors": []}
    assert upload(site.user, operations=operations).json() == {"data": {"a": answer, "b": answer}}


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"operations": None}, "`operations` is missing"),
        ({"operations": FILE, "0": None}, "was sent as a file"),
        ({"operations": "{"}, "`operations` is not valid JSON"),
        ({"operations": f"[{OPERATIONS}]"}, "`operations` must be a JSON object"),
        ({"operations": OPERATIONS.ljust(1 << 21)}, "maximum size"),
        ({"map": None}, "`map` is missing"),
        ({"0": None}, "no file is named '0'"),
        ({"0": "a\0b", "map": '{"0": ["variables.input.name"]}'}, "no file is named '0'"),
        ({"1": FILE}, "Too many files"),
        ({"map": '{"0": "variables.input.file"}'}, "is not a path"),
        ({"map": '{"0": [7]}'}, "7 is not a path"),
        ({"map": '{"0": ["variables.nothing.file"]}'}, "is not a path"),
        ({"map": '{"0": ["query.file"]}'}, "is not a path"),
        ({"map": '{"0": ["variables.input.file", "variables.input.file.x"]}'}, "is not a path"),
        ({"map": '{"0": ["query"]}'}, "`query` must be a string"),
    ],
)
def test_a_malformed_upload_names_its_cause(site, parts, cause):
    response = upload(site.user, **parts)
    assert response.status_code == 400
    assert cause in response.json()["errors"][0]["message"]


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ({"Content-Type": "multipart/form-data"}, b"--b--"),
        ({"Content-Type": "multipart/form-data; boundary=b; charset=idna"}, b"--b--"),
        (BOUNDARY, b""),
        (BOUNDARY, b"no boundary at all"),
        (BOUNDARY, b"--b\r\n\r\nno name\r\n--b--"),
        (BOUNDARY, b"--b\r\nbroken header\r\n\r\n--b--"),
        (BOUNDARY, b'--b\r\nContent-Disposition: form-data; name="operations"\r\n\r\n{"cut'),
    ],
)
def test_a_broken_multipart_body_is_bad_input(site, headers, body):
    response = site.user.request("POST", "/graphql", headers, content=body)
    assert response.status_code == 400
    assert response.json()["errors"][0]["extensions"] == {"code": "BAD_INPUT"}


def test_a_file_that_was_cut_off_is_not_imported(site):
    part = '--b\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n{}'
    body = "\r\n".join(
        [
            part.format("operations", "", OPERATIONS),
            part.format("map", "", MAP),
            part.format("0", '; filename="list.txt"', "anna\nbert\ncar"),
        ]
    )
    assert site.user.request("POST", "/graphql", BOUNDARY, content=body).status_code == 400


def test_a_file_in_place_of_another_value_is_bad_input(site):
    misplaced = upload(site.user, map='{"0": ["variables.input.name"]}').json()
    assert misplaced["errors"][0]["extensions"] == {"code": "BAD_INPUT"}

    site.start_import("anna")
    query = """mutation ($id: ID!, $result: JSON!) {
      completeJob(input: {leaseId: $id, result: $result}) { errors { code } }
    }"""
    variables = {"id": site.lease()["id"], "result": {"handle": "anna", "profile_data": {}}}
    response = upload(
        site.collector,
        operations=json.dumps({"query": query, "variables": variables}),
        map='{"0": ["variables.result.profile_data.file"]}',
    )
    assert response.json()["data"]["completeJob"]["errors"] == [{"code": "INVALID_RESULT"}]

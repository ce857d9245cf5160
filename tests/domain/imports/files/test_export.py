import json
from pathlib import Path

import pytest

from domain.errors import InvalidInput, TooLarge
from domain.imports.files import list_from_export
from domain.imports.files.archive import MAX_UNPACKED_BYTES
from domain.imports.files.export import MAX_LIST_BYTES
from tests.support.files import found, handles, read, url, workbook, zipped

CASES = Path(__file__).parents[3] / "cases"
FOLDER = "connections/followers_and_following"


def entries(*names):
    return [{"title": "", "string_list_data": [{"href": url(name)}]} for name in names]


EXPORT = {
    "your_instagram_activity/threads/following.json": json.dumps(entries("on_threads")),
    f"{FOLDER}/following.json": json.dumps({"relationships_following": entries("anna")}),
    f"{FOLDER}/followers_10.json": json.dumps(entries("dora")),
    f"{FOLDER}/followers_2.json": json.dumps(entries("carl")),
    f"{FOLDER}/followers_1.json": json.dumps(entries("ben")),
    f"__MACOSX/{FOLDER}/._following.json": b"\0\5",
}


@pytest.mark.parametrize("name", ["followers", "following-2024", "following-2025"])
def test_each_form_of_the_lists(name):
    assert found((CASES / f"export-{name}.json").read_bytes()) == [(1, "anna"), (2, "ben.b")]


def test_unusable_entries_keep_their_place():
    listed = [
        *entries("__deleted__abc", "explore/tags/tea"),
        {},
        {"title": "ben", "string_list_data": []},
    ]
    assert found(json.dumps(listed)) == [(1, None), (2, None), (3, None), (4, "ben")]


def test_following_is_the_default_of_a_zip():
    assert (handles(zipped(EXPORT)), read(zipped(EXPORT)).sheet) == (["anna"], "following")


def test_followers_come_from_all_parts_in_order():
    assert found(zipped(EXPORT), sheet="Followers") == [(1, "ben"), (2, "carl"), (3, "dora")]


@pytest.mark.parametrize(
    ("content", "sheet", "cause"),
    [
        (zipped(EXPORT), "friends", '"following" or "followers"'),
        (zipped({f"{FOLDER}/followers_1.json": "[]"}), None, 'Set sheet to "followers"'),
        (zipped({f"{FOLDER}/following.html": "<html>"}), None, "format JSON"),
        ("<html><head></head><body>anna</body></html>", None, "format JSON"),
        (EXPORT[f"{FOLDER}/following.json"], "followers", "holds the list following"),
        ('{"relationships_following": []}', None, "is empty"),
        ('{"relationships_following": [{"title"', None, "damaged"),
        (f"```\n{json.dumps(entries('anna'), indent=1)}\n```", None, "damaged"),
        ("[" * 100_000, None, "damaged"),
        (json.dumps({"likes_media_likes": entries("anna")}), None, "not a list of following"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(content, sheet, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(content, sheet=sheet)


def test_only_the_list_is_taken_from_a_large_export(tmp_path):
    path = tmp_path / "export.zip"
    path.write_bytes(zipped(EXPORT | {"media/video.mp4": bytes(MAX_UNPACKED_BYTES)}))
    with pytest.raises(TooLarge, match="unpacks to more than 150 MiB"):
        read(path.read_bytes())
    assert handles(list_from_export(path, None)) == ["anna"]
    followers = list_from_export(path, "followers")
    assert handles(followers) == handles(followers, sheet="followers") == ["ben", "carl", "dora"]


def test_a_list_that_unpacks_too_far_is_refused(tmp_path):
    path = tmp_path / "export.zip"
    path.write_bytes(zipped({f"{FOLDER}/following.json": bytes(MAX_LIST_BYTES + 1)}))
    with pytest.raises(TooLarge, match="40 MiB"):
        list_from_export(path, None)


@pytest.mark.parametrize("content", [b"anna", workbook(List=[["anna"]])], ids=["text", "workbook"])
def test_other_files_are_no_export(tmp_path, content):
    (path := tmp_path / "list").write_bytes(content)
    assert list_from_export(path, None) is None

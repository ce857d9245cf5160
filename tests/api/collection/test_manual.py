"""The examples in the pages on collectors and scheduling."""

import os
import re
import subprocess
import sys

import pytest
from graphql import build_schema, parse, validate

from tests.support.stack import ROOT


def examples(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_the_example_collector_delivers_the_example_result(site, tmp_path):
    [program], [result] = examples("collectors.md", "python"), examples("collectors.md", "json")
    (tmp_path / "example.json").write_text(result)
    run = site.start_import("example", "missing")
    env = {"POSTBOX_URL": site.stack.url, "POSTBOX_TOKEN": site.collector.token, "no_proxy": "*"}

    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, env=os.environ | env) as p:
        try:
            run = site.finish(run)
        finally:
            p.kill()

    assert (run["succeeded"], run["failed"]) == (1, 1)
    query = '{ profile(handle: "example") { followersCount posts { nodes { type } } } }'
    assert site.user(query) == {"followersCount": 15420, "posts": {"nodes": [{"type": "REEL"}]}}


@pytest.mark.parametrize("page", ["collectors.md", "importing.md", "scheduling.md"])
def test_the_example_operations_are_valid(page):
    schema = build_schema((ROOT / "schema.graphql").read_text("utf-8"))

    assert validate(schema, parse("\n".join(examples(page, "graphql")))) == []

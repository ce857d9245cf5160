import json

from hypothesis import given
from hypothesis import strategies as st

from domain.text import load_json

PIECES = ["\0", "\ud83d", "\ude00", "😀", "\\", "u0000", "ud83d", "ü", '"', "\ud7a3"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_nul_and_half_emojis_go_and_nothing_else(text):
    content = json.dumps({text: [text]}).encode()
    [as_sent] = json.loads(content)
    kept = "".join(c for c in as_sent if c != "\0" and not 0xD800 <= ord(c) <= 0xDFFF)
    assert load_json(content) == {kept: [kept]}

"""The topics that a word or emoji points to, from the list in topics.toml."""

import tomllib
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import regex

from domain.profiles.search import fold


def _topics_by_entry() -> dict[str, list[str]]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    topics = defaultdict(list)
    for topic, entries in listed.items():
        for entry in fold(entries).split():
            topics[entry].append(topic)
    return dict(topics)


TOPICS_BY_ENTRY = _topics_by_entry()
_INSIDE = regex.compile(
    r"\L<parts>", parts=[e.strip("*") for e in TOPICS_BY_ENTRY if e.startswith("*")]
)


@lru_cache(maxsize=2**13)
def topics_of(word: str) -> tuple[str, ...]:
    """The word must be folded."""
    entries = [word, word.removesuffix("s")]
    entries += (f"{word[:length]}*" for length in range(3, min(len(word), 16) + 1))
    # Parts do not overlap, so "lifestyle" is not also "style".
    entries += (f"*{part}*" for part in _INSIDE.findall(word))
    return tuple(sorted({topic for entry in entries for topic in TOPICS_BY_ENTRY.get(entry, ())}))

"""How often related profiles and lookalikes are on a profile's own topic.

    python -m bench.quality RESULTS.jsonl TOPICS.tsv

RESULTS has a scrape result on each line. TOPICS has the columns handle, topic and, optionally, set.
Each set is imported alone into an empty, temporary Postbox, and read back through the API.
"""

import argparse
import csv
import json
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from bench.rig import temporary_rig
from tests.support.site import Site

SLOTS = 10
LISTS = """query ($id: ID, $first: Int!) {
  profile(id: $id) {
    handle
    relatedProfiles(first: $first) { profile { handle } }
    lookalikes(first: $first) { profile { handle } }
  }
}"""
METHODS = ("relatedProfiles", "lookalikes")

# For each profile, whether each entry of its list is on its topic.
Hits = list[list[bool]]


class Quality(NamedTuple):
    # The share of all slots that hold a profile of the same topic. An empty slot is a miss.
    slots: float
    # The share of listed profiles that are right.
    precision: float
    # The same, with each list cut to the length of the other method's.
    equal_length_precision: float
    empty_lists: float


def quality(hits: Hits, rival: Hits) -> Quality:
    cut = [own[: len(other)] for own, other in zip(hits, rival, strict=True)]
    return Quality(
        slots=sum(map(sum, hits)) / (SLOTS * len(hits)),
        precision=_precision(hits),
        equal_length_precision=_precision(cut),
        empty_lists=sum(not entries for entries in hits) / len(hits),
    )


def _precision(hits: Hits) -> float:
    listed = sum(map(len, hits))
    return sum(map(sum, hits)) / listed if listed else math.nan


def chance(topics: Mapping[str, str]) -> float:
    """How often another profile, picked at random, has the same topic."""
    pairs = sum(count * (count - 1) for count in Counter(topics.values()).values())
    return pairs / max(len(topics) * (len(topics) - 1), 1)


def read_sets(path: Path) -> dict[str, dict[str, str]]:
    """Each set's topics by handle."""
    sets: dict[str, dict[str, str]] = defaultdict(dict)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        if not {"handle", "topic"} <= set(rows.fieldnames or ()):
            sys.exit(f"{path} needs the tab-separated columns handle and topic.")
        for row in rows:
            sets[row.get("set", "all")][row["handle"].lower()] = row["topic"]
    return sets


def read_results(path: Path) -> dict[str, dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        results = [json.loads(line) for line in file if line.strip()]
    return {r["handle"].lower(): r | {"handle": r["handle"].lower()} for r in results}


def measure(site: Site, results: Mapping[str, Any], topics: Mapping[str, str]) -> list[Quality]:
    """One for each of METHODS."""
    ids = site.watch(*(results[handle] for handle in topics))
    profiles = [site.user(LISTS, id=id, first=SLOTS) for id in ids]
    related, alike = (
        [
            [topics[e["profile"]["handle"]] == topics[p["handle"]] for e in p[method]]
            for p in profiles
        ]
        for method in METHODS
    )
    return [quality(related, alike), quality(alike, related)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path)
    parser.add_argument("topics", type=Path)
    arguments = parser.parse_args()
    results, sets = read_results(arguments.results), read_sets(arguments.topics)
    if missing := sorted({handle for topics in sets.values() for handle in topics} - set(results)):
        sys.exit(f"{len(missing)} profiles have a topic but no result, such as {missing[0]}.")

    print(
        "| Set | Profiles | Chance | Method | Slots right | Precision | At equal length | Empty |"
    )
    print("|---" * 8 + "|")
    ratios = []
    with temporary_rig(is_quick=False) as rig, rig.up() as site:
        for name, topics in sets.items():
            site.empty()
            related, alike = measured = measure(site, results, topics)
            for method, figures in zip(METHODS, measured, strict=True):
                cells = [name, str(len(topics)), f"{chance(topics):.3f}", method]
                print("|", " | ".join([*cells, *(f"{figure:.3f}" for figure in figures)]), "|")
            ratios.append(alike.slots / related.slots if related.slots else math.inf)
    mean = math.prod(ratios) ** (1 / len(ratios))
    print(f"\nLookalikes fill {mean:.2f} times as many slots rightly (geometric mean of the sets).")


if __name__ == "__main__":
    main()

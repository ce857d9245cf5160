import csv
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from domain.scheduling.rotation import Tracked, bucket, due_in_order

CASES = Path(__file__).parents[2] / "cases" / "rotation.tsv"
# Day 69, on which bucket 0 of 3 has its turn.
TODAY = date(2026, 3, 10)


def ago(days):
    return datetime(2026, 3, 10, 23, tzinfo=UTC) - timedelta(days=days)


OFF_TURN = Tracked(1, "ab", 1000, ago(1))
NEW = {"has_daily_scrape": False}


@pytest.mark.parametrize("case", [*csv.DictReader(CASES.read_text().splitlines(), delimiter="\t")])
def test_buckets_are_those_of_php(case):
    assert bucket(case["handle"], 2**32) == int(case["crc32_by_php_8.2"])
    assert bucket(case["handle"], 3) == int(case["bucket_of_3"])
    assert bucket(case["handle"], 7) == int(case["bucket_of_7"])


@pytest.mark.parametrize(
    ("changes", "rank", "expected"),
    [
        ({}, None, None),
        (NEW | {"followers_count": 99, "is_favorite": True}, 1, ("new_and_small", 5, True)),
        (NEW | {"followers_count": 100}, 1, ("new", 60, False)),
        (NEW | {"followers_count": None}, None, ("new", 60, False)),
        (NEW | {"is_from_large_import": True}, None, None),
        (NEW | {"is_from_large_import": True, "handle": "bike"}, None, ("rotation", 0, False)),
        ({"is_favorite": True}, 100, ("top_leader", 50, False)),
        ({"is_favorite": True}, 101, ("candidate", 40, False)),
        ({}, 150, ("candidate", 40, False)),
        ({}, 151, None),
        ({"is_favorite": True, "last_scraped_at": ago(9)}, None, ("favorite", 20, False)),
        (
            {"last_scraped_at": ago(2), "last_queued_on": ago(1).date()},
            None,
            ("catch_up", 10, False),
        ),
        ({"last_queued_on": ago(1).date()}, None, None),
        ({"last_scraped_at": ago(3)}, None, None),
        ({"last_scraped_at": ago(4), "handle": "bike"}, None, ("catch_up", 10, False)),
        ({"handle": "bike"}, None, ("rotation", 0, False)),
        ({"last_scraped_at": ago(9), "was_pruned": True}, None, ("catch_up", 10, False)),
        ({"last_scraped_at": ago(10), "was_pruned": True}, None, ("starved", 50, False)),
        ({"last_scraped_at": ago(10)}, None, ("catch_up", 10, False)),
    ],
)
def test_the_first_matching_reason_sets_the_priority(changes, rank, expected):
    due = due_in_order([OFF_TURN._replace(**changes)], {1: rank} if rank else {}, TODAY)

    assert next(((d.reason, d.priority, d.is_low_priority) for d in due), None) == expected


def test_the_first_of_january_is_day_one():
    scraped_at = datetime(2026, 12, 31, tzinfo=UTC)
    profiles = [
        Tracked(n, handle, 1, scraped_at) for n, handle in enumerate(["bike", "max", "a.b"])
    ]

    assert [due.profile_id for due in due_in_order(profiles, {}, date(2027, 1, 1))] == [2]


def test_rotation_and_priorities_are_settings(configure):
    configure(instagram_rotation_days=7, instagram_priority_default=3)
    configure(instagram_priority_favorite=2)
    profiles = [
        Tracked(1, "bike", 1000, ago(7), is_favorite=True),
        Tracked(2, "coffee", 1000, ago(7)),
        Tracked(3, "example", 1000, ago(7)),
    ]

    assert [(d.profile_id, d.priority) for d in due_in_order(profiles, {}, TODAY)] == [
        (2, 3),
        (1, 2),
    ]

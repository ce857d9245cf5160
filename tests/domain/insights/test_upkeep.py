"""Growth in SQL against the definition written out plainly, and the scheduler's view of it."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from domain.insights.leaders import leader_ranks
from domain.insights.upkeep import refresh_rankings
from domain.profiles.models import Profile

NOW = datetime(2024, 3, 2, 12, tzinfo=UTC)


async def add(db, handle, history, **columns):
    """`history` gives followers by days ago; a count in a tuple is rounded."""
    profile = await Profile.create(handle=handle, **columns)
    await db.executemany(
        "INSERT INTO daily_metrics (profile_id, date, scraped_at, followers_count, is_rounded)"
        " VALUES ($1, $2, $3, $4, $5)",
        [
            (profile.id, (NOW - timedelta(age)).date(), NOW - timedelta(age))
            + ((count[0], True) if isinstance(count, tuple) else (count, False))
            for age, count in history.items()
        ],
    )
    return profile.id


def scaled_growth(history, days, rotation):
    exact = {age: count for age, count in history.items() if isinstance(count, int)}
    latest = min(exact, default=None)
    if latest is None or latest > rotation + 1:
        return None, None
    spans = [age - latest for age in exact if days / 2 <= age - latest <= days + rotation]
    if not spans:
        return None, None
    span = min(spans, key=lambda span: (abs(span - days), -span))
    earlier = exact[latest + span]
    gain = (exact[latest] - earlier) / span * days
    return gain, 100 * gain / earlier if earlier else None


async def test_rankings_equal_the_definition_for_any_gaps_and_rotation(db, configure):
    rng = random.Random(1)
    histories = {}
    for number in range(150):
        density = rng.choice([0.05, 0.2, 0.5, 1])
        history = {
            age: rng.choice([None, (1000,), 0, 2**31 - 1, *rng.sample(range(5000), 6)])
            for age in range(105)
            if rng.random() < density
        }
        histories[await add(db, f"p{number}", history)] = history

    for rotation in (3, 1, 10):
        configure(instagram_rotation_days=rotation)
        await refresh_rankings(NOW)
        rows = await db.fetch("SELECT * FROM profile_stats")
        assert len(rows) == len(histories)
        for row in rows:
            for days in (1, 7, 30, 90):
                expected = scaled_growth(histories[row["profile_id"]], days, rotation)
                assert (row[f"gain_{days}"], row[f"percent_{days}"]) == pytest.approx(expected)


async def test_leaders_are_ranked_from_both_ends_without_excluded_or_stale_profiles(db):
    await add(db, "blocked", {7: 0, 0: 9000}, blocked_at=NOW)
    await add(db, "flat", {7: 500, 0: 500})
    ids = [
        await add(db, f"p{age}_{count}", {age + 7: 500, age: count})
        for age, count in ((1, 800), (0, 700), (0, 600), (0, 100), (0, 400))
    ]
    await refresh_rankings(NOW)

    assert await leader_ranks(NOW, 2) == {ids[0]: 1, ids[1]: 2, ids[3]: 1, ids[4]: 2}
    assert len(await leader_ranks(NOW, 150)) == 5
    assert await leader_ranks(NOW + timedelta(4), 1) == {ids[1]: 1, ids[3]: 1}
    assert await leader_ranks(NOW + timedelta(5), 1) == {}

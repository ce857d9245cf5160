import csv
import random
from pathlib import Path

import pytest

from domain import clock
from domain.accounts.models import User
from domain.profiles.models import Profile
from domain.related import links, scoring
from domain.related.requests import request, request_rescoring
from domain.watching.models import Favorite
from tests.domain.related import reference
from tests.support.related import related, scrape, settle

with (Path(__file__).parents[2] / "cases/similar-text.tsv").open(encoding="utf-8") as file:
    PHP_CASES = list(csv.reader(file, delimiter="\t"))[1:]

FOLLOWERS = [None, 0, 1, 50, 316, 500, 999, 1000, 3163, 5000, 10**4, 10**5, 5 * 10**5, 10**6, 10**8]
COLUMNS = [
    "bio",
    "title",
    "ai_keywords",
    "followers_count",
    "profile_type",
    "language",
    "country",
    "external_url",
]


@pytest.mark.parametrize(("first", "second", "percent"), PHP_CASES)
def test_name_similarity_is_that_of_php(first, second, percent):
    common = scoring.common_characters(first, second)
    assert 200 * common / len(first + second) == pytest.approx(float(percent), abs=0.0001)
    assert common == reference.similar_text(first, second)


def test_names_are_folded_compared_by_character_and_rounded_half_up():
    assert scoring.name_points("STRASSE", "Straße", 10) == 10
    assert scoring.name_points("яб", "юж", 10) == 0  # their bytes would half match
    assert scoring.name_points("abcd", "axyz", 10) == 3


def generate(rng, count, vocabulary):
    words = [f"word{n}" for n in range(vocabulary)] + ["the", "und", "para", "ab", "2024"]

    def some(least, most):
        return rng.sample(words, rng.randint(least, most))

    handles = [f"{rng.choice(words)}_{n}" for n in range(count)]
    for handle in handles:
        linked, approved = rng.sample(handles, 2)
        points = {linked: 25} | ({approved: 30} if rng.random() < 0.1 else {})
        yield {
            "handle": handle,
            "bio": " ".join(
                some(0, 12) + [f"@{h}" for h in rng.sample(handles, rng.randint(0, 2))]
            ),
            "title": rng.choice([None, "", " ".join(some(1, 2)).title(), "Anna B", "Anna B"]),
            "ai_keywords": some(0, 2),
            "followers_count": rng.choice(FOLLOWERS),
            "profile_type": rng.choice([None, "business", "creator"]),
            "language": rng.choice([None, "de", "en"]),
            "country": rng.choice([None, "DE", "FR"]),
            "external_url": f"https://instagram.com/{linked}",
            "links": points,
            "favorites": rng.choice([0] * 20 + [1, 2, 4, 5, 10, 20]),
            "excluded": rng.random() < 0.05,
        }


async def store(profiles):
    users = [await User.create(name=f"user{n}") for n in range(20)]
    for profile in profiles:
        id = profile["id"] = await scrape(profile["handle"], **{c: profile[c] for c in COLUMNS})
        await Favorite.bulk_create(
            Favorite(user=user, profile_id=id) for user in users[: profile["favorites"]]
        )
        if profile["excluded"]:
            await Profile.filter(id=id).update(archived_at=clock.now())
    for profile in profiles:
        for handle, points in profile["links"].items():
            if points == 30:
                await links.add(profile["id"], f"@{handle}")


# The small vocabulary gives most profiles more than 500 candidates, and scores past the cap.
@pytest.mark.parametrize(("count", "vocabulary"), [(60, 150), (700, 12)])
async def test_stored_scores_agree_with_the_reference(db, count, vocabulary):
    rng = random.Random(count)
    everyone = list(generate(rng, count, vocabulary))
    await store(everyone)
    sample = everyone[:60]
    await db.execute("DELETE FROM outbox")
    await request(profile["id"] for profile in sample)
    await settle()
    found = [reference.find(profile, everyone) for profile in sample]
    assert [await related(profile["id"]) for profile in sample] == found
    assert sum(map(len, found)) > 200

    for profile in everyone:
        profile["followers_count"] = count = rng.choice(FOLLOWERS)
        await Profile.filter(id=profile["id"]).update(followers_count=count)
    await request_rescoring()
    await settle()
    by_handle = {profile["handle"]: profile for profile in everyone}
    for profile, pairs in zip(sample, found, strict=True):
        others = [by_handle[handle] for handle, _ in pairs]
        assert await related(profile["id"]) == reference.rescore(profile, others)
    assert await db.fetchval(
        "SELECT bool_and(score = least((SELECT sum(p) FROM unnest(points) p), 100))"
        " FROM related_profiles"
    )

"""Related profiles the slow, plain way, sharing no code with the product.

Profiles are dicts. Their text is plain words and @mentions; `links` gives other links' points.
"""

import math
import re
from decimal import Decimal
from fractions import Fraction

STOPWORDS = {"the", "und", "para", "avec", "della"}


def similar_text(first, second):
    """The first longest common run, then the same to its left and to its right."""
    length, at_first, at_second = 0, 0, 0
    for i in range(len(first)):
        for j in range(len(second)):
            run = 0
            while first[i + run : i + run + 1] == second[j + run : j + run + 1] != "":
                run += 1
            if run > length:
                length, at_first, at_second = run, i, j
    if not length:
        return 0
    left = similar_text(first[:at_first], second[:at_second])
    return left + length + similar_text(first[at_first + length :], second[at_second + length :])


def keywords(profile):
    points = {}
    for text, worth in [
        (profile["bio"], 6),
        (profile["title"], 5),
        (" ".join(profile["ai_keywords"]), 4),
        (profile["handle"], 3),
    ]:
        for word in re.findall("[a-z0-9]{3,}", (text or "").lower()):
            if word not in STOPWORDS and not word.isdigit():
                points.setdefault(word, worth)
    return points


def link_points(profile, other):
    mentioned = f"@{other['handle']}" in profile["bio"].split()
    return profile["links"].get(other["handle"], 20 if mentioned else 0)


def tier(value, points_by_least):
    return next((p for least, p in points_by_least if value is not None and value >= least), 0)


def popularity(profile, points):
    least = [1_000_000, 500_000, 100_000, 10_000, 1_000]
    return tier(profile["followers_count"], zip(least, points, strict=True))


def likeness(profile, other, most_for_name):
    points = 0
    counts = profile["followers_count"], other["followers_count"]
    if None not in counts:
        gap = (Decimal(max(*counts, 1)) / max(min(counts), 1)).log10()
        points += 15 if gap < 0.5 else 10 if gap < 1 else 6 if gap < 1.5 else 3 if gap < 2 else 0
    if profile["title"] and other["title"]:
        first, second = profile["title"].casefold(), other["title"].casefold()
        share = Fraction(2 * similar_text(first, second), len(first) + len(second))
        points += math.floor(share * most_for_name + Fraction(1, 2))
    for field, worth in [("profile_type", 10), ("language", 5), ("country", 5)]:
        if profile[field] is not None and profile[field] == other[field]:
            points += worth
    return points


def by_followers(profile):
    count = profile["followers_count"]
    return 1 if count is None else -count, profile["handle"]


def ranked(scored):
    scored = [(other, min(score, 100)) for other, score in scored if score >= 15]
    scored.sort(key=lambda entry: (-entry[1], by_followers(entry[0])))
    return [(other["handle"], score) for other, score in scored[:25]]


def find(profile, everyone):
    candidates = []
    own = keywords(profile)
    for other in everyone:
        shared = [worth for word, worth in keywords(other).items() if word in own]
        link = link_points(profile, other)
        if other is not profile and not other["excluded"] and (link or len(shared) >= 2):
            candidates.append((other, link, shared))
    candidates.sort(key=lambda entry: (not entry[1], -len(entry[2]), by_followers(entry[0])))
    return ranked(
        (
            other,
            link
            + sum(shared)
            + popularity(other, [20, 16, 12, 8, 4])
            + tier(other["favorites"], [(20, 10), (10, 8), (5, 6), (2, 4), (1, 2)])
            + likeness(profile, other, 10),
        )
        for other, link, shared in candidates[:500]
    )


def rescore(profile, others):
    return ranked(
        (other, 25 + popularity(other, [25, 20, 15, 10, 5]) + likeness(profile, other, 15))
        for other in others
    )

"""Seeded rows with all that trips SQL up: nulls, ties, and text that needs escaping."""

import json
from datetime import UTC, datetime, timedelta
from random import Random

TEXTS = [
    "",
    "plain",
    'quote " and back\\slash',
    "it's; DROP TABLE profiles; --",
    "line\nbreak\r\ttab \x1e \x01 \x7f",
    "$1 %s {row} \\u0000",
    "null",
    "Größe 👩‍👩‍👧 नमस्ते مرحبا \u2028",
]
NOON = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0)
MOMENTS = [
    NOON - timedelta(days=days, microseconds=fraction)
    for days, fraction in [(1, 0), (2, 1), (2, 2), (3, 500_000), (40, 123_456), (400, 0)]
]
DAYS = [NOON.date() - timedelta(days=days) for days in (-3, 2, 3, 50, 88, 91, 200)]
PROFILES = 24


def fill(site):
    """Gives the site's users, who must exist, and every table that the reference reads."""
    random = Random(1)
    pick = random.choice

    def maybe(values):
        return pick([None, *values])

    def insert(table, rows):
        columns = ", ".join(f'"{column}"' for column in rows[0])
        inserted = site.sql(
            f"INSERT INTO {table} ({columns}) SELECT {columns}"
            f" FROM json_populate_recordset(NULL::{table}, $1::text::json) RETURNING *",
            json.dumps(rows, default=str),
        )
        return [row.get("id") for row in inserted]

    users = {row["name"]: row["id"] for row in site.sql("SELECT * FROM users")}
    workspaces = {row["name"]: row["id"] for row in site.sql("SELECT * FROM workspaces")}
    insert("memberships", [{"user_id": users["admin"], "workspace_id": workspaces["user"]}])

    profiles = insert(
        "profiles",
        [
            {
                "handle": f"{pick(['a.b', 'a_b', 'ab', 'z', '9'])}{number}",
                "title": maybe(TEXTS),
                "bio": maybe(TEXTS),
                "profile_type": maybe(["business", "creator", "personal"]),
                "is_verified": maybe([True, False]),
                "followers_count": maybe([0, 7, 7, 1000, 2_000_000_000]),
                "profile_data": maybe([{"a": [1.5, None, TEXTS]}, [], "text", 0]),
                "last_scraped_at": maybe(MOMENTS),
                "blocked_at": NOON if number % 8 == 1 else None,
                "archived_at": NOON if number % 12 == 1 else None,
            }
            for number in range(PROFILES)
        ],
    )
    insert(
        "daily_metrics",
        [
            {
                "profile_id": profile,
                "date": day,
                "scraped_at": pick(MOMENTS),
                "followers_count": maybe([0, 5]),
                "is_rounded": pick([True, False]),
            }
            for profile in profiles
            for day in random.sample(DAYS, pick([0, 2, 5]))
        ],
    )
    posts = insert(
        "posts",
        [
            {
                "profile_id": profile,
                "code": f"code{number}",
                "shortcode": f"code{number}",
                "type": maybe(["image", "reel"]),
                "caption": maybe(TEXTS),
                "taken_at": maybe(MOMENTS[1:4]),
                "first_seen_at": pick(MOMENTS),
                "last_seen_at": pick(MOMENTS),
            }
            for index, profile in enumerate(profiles)
            for number in range([9, 3, 0, 1][index % 4])
        ],
    )
    insert(
        "post_metrics",
        [
            {"post_id": post, "scraped_at": moment, "likes_count": maybe([0, 3])}
            for index, post in enumerate(posts)
            for moment in random.sample(MOMENTS, [6, 0, 2][index % 3])
        ],
    )
    insert(
        "related_profiles",
        [
            {
                "profile_id": profile,
                "related_id": related,
                "rank": rank,
                "score": 90 - rank,
                "points": [],
                "match_reason": pick(TEXTS),
            }
            for profile in profiles
            for rank, related in enumerate(random.sample(profiles, pick([0, 6])))
            if related != profile
        ],
    )
    insert(
        "favorites",
        [
            {"user_id": user, "profile_id": profile}
            for user in users.values()
            for profile in random.sample(profiles, 8)
        ],
    )
    for name, workspace in workspaces.items():
        named = [pick(TEXTS) for _ in range(9)]
        watchers = insert(
            "watchers",
            [{"workspace_id": workspace, "name": text, "folded_name": text} for text in named],
        )
        insert(
            "watcher_sources",
            [
                {"watcher_id": pick(watchers), "workspace_id": workspace, "profile_id": profile}
                for profile in random.sample(profiles, 12)
            ],
        )
        run = {"workspace_id": workspace, "created_by_id": users[name], "fingerprint": ""}
        run |= {"status": "completed", "is_large": False, "finished_at": NOON}
        run |= {"total": 6, "pending": 0, "succeeded": 6}
        runs = insert("import_runs", [run | {"file_name": maybe(TEXTS)} for _ in range(4)])
        insert(
            "import_items",
            [
                {
                    "run_id": run_id,
                    "row": row,
                    "input": pick(TEXTS),
                    "profile_id": maybe(profiles),
                    "status": pick(["succeeded", "failed", "skipped"]),
                    "message": maybe(TEXTS),
                }
                for run_id in runs
                for row in range(6)
            ],
        )

"""The speed of related profiles and lookalikes, with one API process and one worker.

    python -m bench.related [--profiles 100000] [--without-stopwords]

Profiles are generated, with words drawn by Zipf's law, and indexed by the product's own code.
"""

import argparse
import asyncio
import itertools
import random
import string
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from bench.temporary import temporary_stack
from domain import clock
from domain.profiles.state import ProfileState, ProfileUpdate
from domain.related import intake, stopwords, tasks, topics
from domain.storage import database, outbox
from tests.support.client import Client
from tests.support.site import Site

VOCABULARY = 100_000
SAMPLES = 100
BATCH = 200
COLUMNS = ("id", "handle", "title", "bio", "followers_count", "profile_type", "thumbnail_url")
POST_COLUMNS = ("profile_id", "code", "shortcode", "caption", "first_seen_at", "last_seen_at")
LOOKALIKES = """query ($id: ID, $filter: ProfileFilter) {
  profile(id: $id) { lookalikes(filter: $filter) { similarity sharedTerms profile { handle } } }
}"""
CALCULATE = "mutation ($id: ID!) { calculateRelatedProfiles(profileId: $id) { errors { code } } }"
EVENTS = """subscription ($id: ID, $since: DateTime) {
  relatedProfilesCalculated(profileId: $id, since: $since) { status }
}"""

rng = random.Random(1)


def zipf_words() -> Iterator[str]:
    letters = string.ascii_lowercase
    words = ["".join(rng.choices(letters, k=rng.randint(4, 9))) for _ in range(VOCABULARY)]
    # Real topic words take every sixth of the first places, so that topics are common too.
    topical = [entry.strip("*") for entry in topics.TOPICS_BY_ENTRY if entry.isascii()]
    words[2 : 2 + 6 * len(topical) : 6] = rng.sample(topical, len(topical))
    totals = list(itertools.accumulate(1 / (rank + 2.7) for rank in range(VOCABULARY)))
    while True:
        yield from rng.choices(words, cum_weights=totals, k=10_000)


async def load(count: int) -> None:
    words, now = zipf_words(), clock.now()

    def text(length: int) -> str:
        return " ".join(itertools.islice(words, length))

    for start in range(1, count + 1, BATCH):
        profiles = [
            ProfileState(
                id,
                f"{text(1)}_{id}",
                title=text(2).title(),
                bio=text(rng.randint(4, 20)),
                followers_count=int(10 ** rng.uniform(2, 6.5)),
                profile_type=rng.choice(["business", "creator", "personal"]),
                thumbnail_url=f"https://example.com/{'x' * 330}",
            )
            for id in range(start, min(start + BATCH, count + 1))
        ]
        rows = [[getattr(profile, name) for name in COLUMNS] for profile in profiles]
        posts = [(profile.id, "a", "a", text(25), now, now) for profile in profiles]
        async with database.transaction() as connection:
            await connection.copy_records_to_table("profiles", records=rows, columns=COLUMNS)
            await connection.copy_records_to_table("posts", records=posts, columns=POST_COLUMNS)
            await intake.absorb([ProfileUpdate(None, profile, now) for profile in profiles], now)
        while await outbox.work_off(tasks.INDEX_TEXT, now):
            pass


async def prepare(url: str, count: int, with_stopwords: bool) -> None:
    async with database.connected(url):
        await load(count)
        if with_stopwords:
            await stopwords.update_stopwords()
        await database.pool().execute("DELETE FROM outbox")
        await database.pool().execute("VACUUM ANALYZE")

        seconds = []
        for _ in range(SAMPLES):
            await outbox.record(tasks.FIND_NOW.topic, [rng.randint(1, count)])
            started = time.perf_counter()
            await outbox.work_off(tasks.FIND_NOW, clock.now())
            seconds.append(time.perf_counter() - started)
        report("One calculation, from claim to commit", seconds)


def report(name: str, seconds: list[float]) -> None:
    median, p95 = np.percentile(seconds, [50, 95]) * 1000
    print(f"{name}: median {median:.0f} ms, p95 {p95:.0f} ms", flush=True)


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def click(user: Client, id: str) -> float:
    with user.subscribe(EVENTS, id=id, since=clock.now().isoformat()) as events:
        return timed(lambda: (user(CALCULATE, id=id), next(events)))


def measure(site: Site, count: int) -> None:
    ids = [f"Profile_{rng.randint(1, count)}" for _ in range(SAMPLES)]
    for filter in (None, {"minFollowers": 1_000_000}, {"language": "none"}):
        queries = (partial(site.user, LOOKALIKES, id=id, filter=filter) for id in ids)
        report(f"Lookalikes over HTTP, filter {filter}", list(map(timed, queries)))

    def calculated() -> int:
        return int(site.sql("SELECT count(*) FROM related_calculations WHERE error IS NULL")[0][0])

    site.stack.run("queue-related")
    before, seconds = calculated(), timed(lambda: time.sleep(10))
    print(f"Backlog: {(calculated() - before) / seconds:.0f} profiles a second")
    report("From a click to its event", [click(site.user, id) for id in ids])
    print(f"Still in the backlog after the clicks: {count - calculated():,}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--profiles", type=int, default=100_000)
    parser.add_argument(
        "--without-stopwords", action="store_true", help="as before the first daily count"
    )
    arguments = parser.parse_args()
    with temporary_stack() as stack:
        [worker] = stack.workers
        worker.stop()
        url = stack.urls.database_url
        asyncio.run(prepare(url, arguments.profiles, not arguments.without_stopwords))
        worker.start()
        measure(Site(stack), arguments.profiles)


if __name__ == "__main__":
    main()

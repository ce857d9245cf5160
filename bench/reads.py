"""Four reads, against PostGraphile on the same tables."""

import random
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from statistics import geometric_mean
from typing import Any, NamedTuple

import uvloop

from bench.dataset import EXCLUDED_EVERY
from bench.figures import Figure, alternating, rate
from bench.load import HttpConnection, on_connections
from bench.peers import peer
from bench.rig import Rig, port_of
from tests.support.client import Client

CONNECTIONS = 16
PAGE_STARTS = 200
PROFILE = "handle title bio followersCount followingCount postCount isVerified thumbnailUrl"
CARD = "handle title followersCount"


class Read(NamedTuple):
    name: str
    ours: str
    theirs: str


READS = [
    Read(
        "one profile",
        f"query ($id: ID!) {{ profile(id: $id) {{ {PROFILE} }} }}",
        f"query ($id: BigInt!) {{ profile: profileByRowId(rowId: $id) {{ {PROFILE} }} }}",
    ),
    Read(
        "a profile with 25 related",
        f"""query ($id: ID!) {{ profile(id: $id) {{ {CARD}
          relatedProfiles(first: 25) {{ relevanceScore matchReason profile {{ {CARD} }} }}
        }} }}""",
        f"""query ($id: BigInt!) {{ profile: profileByRowId(rowId: $id) {{ {CARD}
          relatedProfiles: relatedProfilesByProfileId(first: 25, orderBy: RANK_ASC) {{ nodes {{
            relevanceScore: score matchReason profile: profileByRelatedId {{ {CARD} }}
          }} }}
        }} }}""",
    ),
    Read(
        "12 posts with 10 metrics each",
        """query ($id: ID!) { profile(id: $id) { handle
          posts(first: 12) { nodes { shortcode takenAt
            metrics(first: 10) { nodes { likesCount commentsCount scrapedAt } }
          } }
        } }""",
        """query ($id: BigInt!) { profile: profileByRowId(rowId: $id) { handle
          posts: postsByProfileId(first: 12, orderBy: TAKEN_AT_DESC) { nodes { shortcode takenAt
            metrics: postMetricsByPostId(first: 10, orderBy: SCRAPED_AT_DESC) {
              nodes { likesCount commentsCount scrapedAt }
            }
          } }
        } }""",
    ),
    Read(
        "100 profiles",
        f"""query ($after: String) {{
          profiles(first: 100, orderBy: HANDLE_ASC, after: $after) {{
            nodes {{ {CARD} isVerified }} pageInfo {{ hasNextPage }}
          }}
        }}""",
        f"""query ($after: Cursor) {{
          profiles: allProfiles(first: 100, orderBy: HANDLE_ASC, after: $after) {{
            nodes {{ {CARD} isVerified }} pageInfo {{ hasNextPage }}
          }}
        }}""",
    ),
]
OUR_CURSORS = """query ($after: String, $first: Int!) {
  profiles(first: $first, orderBy: HANDLE_ASC, after: $after) { pageInfo { endCursor } }
}"""
THEIR_CURSORS = """query ($after: Cursor, $first: Int!) {
  allProfiles(first: $first, orderBy: HANDLE_ASC, after: $after) { pageInfo { endCursor } }
}"""

Variables = Callable[[random.Random], dict[str, Any]]


def measure(rig: Rig) -> Iterator[Figure]:
    urls, data = rig.filled
    seconds = rig.size(4, 1)
    with rig.api_alone(urls) as site, peer("postgraphile.js", urls.database_url) as their_port:
        # PostGraphile knows no exclusion, and both are to return the same data.
        site.sql("UPDATE profiles SET blocked_at = NULL WHERE is_excluded")
        site.sql("VACUUM ANALYZE profiles")
        us, them = Client(site.stack.url, data.token), Client(f"http://127.0.0.1:{their_port}")
        our_keys = _keys(us, OUR_CURSORS, "Profile_{}", data.profiles)
        their_keys = _keys(them, THEIR_CURSORS, "{}", data.profiles)
        ratios = []
        for read in READS:
            ours, theirs = our_keys["$id" in read.ours], their_keys["$id" in read.ours]
            for seed in range(20):
                our_data = us(read.ours, **ours(random.Random(seed)))
                their_data = them(read.theirs, **theirs(random.Random(seed)))
                if _comparable(our_data) != _comparable(their_data):
                    raise RuntimeError(f"{read.name} differs:\n{our_data}\n{their_data}")
            contenders = (
                partial(requests_per_second, port_of(site), data.token, read.ours, ours),
                partial(requests_per_second, their_port, "", read.theirs, theirs),
            )
            for warm_up in contenders:
                warm_up(seconds)
            our_rate, their_rate = alternating(*(partial(run, seconds) for run in contenders))
            ratios.append(our_rate / their_rate)
            yield rate(f"Read {read.name}", our_rate, their_rate, target=1)
        yield rate("Four reads, geometric mean", geometric_mean(ratios), 1, target=2, unit="×")
        site.sql("UPDATE profiles SET blocked_at = now() WHERE id % $1 = 0", EXCLUDED_EVERY)


def _keys(client: Client, query: str, id_format: str, profiles: int) -> dict[bool, Variables]:
    """How to draw variables, by whether the read takes an id or a cursor."""
    cursors: list[str | None] = [None]
    for _ in range(PAGE_STARTS):
        page = client(query, after=cursors[-1], first=(profiles - 100) // PAGE_STARTS)
        cursors.append(page["pageInfo"]["endCursor"])
    return {
        True: lambda rng: {"id": id_format.format(rng.randint(1, profiles))},
        False: lambda rng: {"after": rng.choice(cursors)},
    }


def _comparable(value: Any, key: str = "") -> Any:
    if isinstance(value, list):
        return [_comparable(item) for item in value]
    if isinstance(value, dict) and list(value) == ["nodes"]:
        return _comparable(value["nodes"])
    if isinstance(value, dict):
        return {key: _comparable(member, key) for key, member in value.items()}
    return datetime.fromisoformat(value) if key.endswith("At") and value else value


def requests_per_second(
    port: int, token: str, query: str, variables: Variables, seconds: float
) -> float:
    rng, end = random.Random(), time.perf_counter() + seconds

    async def ask(connection: HttpConnection) -> int:
        count = 0
        while time.perf_counter() < end:
            await connection.graphql(query, variables(rng))
            count += 1
        return count

    return uvloop.run(on_connections(port, [token] * CONNECTIONS, ask))

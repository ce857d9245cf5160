"""32 collectors at once, on two API processes and two workers. CROWD_JOBS sets the size."""

import os
import random
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from tests.support.client import Client
from tests.support.site import Site
from tests.support.stack import Stack

JOBS = int(os.environ.get("CROWD_JOBS", 400))
COLLECTORS = 32
SETTINGS = {
    "POSTBOX_LEASE_SECONDS": 1,
    "POSTBOX_JOB_ATTEMPTS": 100,
    "POSTBOX_JOB_BACKOFF_SECONDS": 1,
}
# Each does its trick with one job in four.
TEMPERS = ("sound", "stalls", "vanishes", "repeats", "fails")


@dataclass
class Attempt:
    handle: str
    number: int
    received_at: datetime
    # When it expired or was given back.
    live_until: datetime
    was_accepted: bool = False


def collect(client, temper, chance, is_over):
    def post(path, **body):
        response = client.request("POST", f"/api/collector/jobs/{path}", json=body)
        assert response.status_code in (200, 204, 409), response.text
        return response

    attempts = []
    while not is_over.is_set():
        if (response := post("lease", wait_seconds=1)).status_code == 204:
            continue
        job = response.json()["job"]
        handle, lease_id = job["payload"]["handle"], job["lease_id"]
        expiry = datetime.fromisoformat(job["lease_expires_at"])
        attempt = Attempt(handle, int(lease_id.rpartition(".")[2]), datetime.now(UTC), expiry)
        attempts.append(attempt)
        trick = temper if chance.random() < 0.25 else "sound"
        if trick == "fails":
            attempt.live_until = min(expiry, datetime.now(UTC))
            post(f"{job['id']}/fail", lease_id=lease_id, error_code="TRANSIENT")
        elif trick != "vanishes":
            time.sleep(chance.uniform(1, 3) * (trick == "stalls"))
            result = {
                "handle": handle,
                "followers_count": attempt.number,
                "recent_posts": [{"shortcode": "post", "likes_count": 1}],
            }
            [status] = {
                post(f"{job['id']}/complete", lease_id=lease_id, result=result).status_code
                for _ in range(3 if trick == "repeats" else 1)
            }
            attempt.was_accepted = status == 200
    return attempts


def test_each_job_takes_effect_once_and_never_has_two_live_leases(databases):
    is_over = threading.Event()
    with (
        Stack(databases.create(), apis=2, workers=2, env=SETTINGS) as stack,
        ThreadPoolExecutor(COLLECTORS) as threads,
    ):
        site = Site(stack)
        try:
            crowd = []
            for n in range(COLLECTORS):
                client = Client(stack.api_urls[n % 2], site.add_collector(f"c{n}").token)
                temper = TEMPERS[n % len(TEMPERS)]
                crowd.append(threads.submit(collect, client, temper, random.Random(n), is_over))
            run = site.finish(site.start_import(*(f"p{n}" for n in range(JOBS))))
        finally:
            is_over.set()
        attempts = [attempt for collector in crowd for attempt in collector.result()]

        assert run["succeeded"] == JOBS < len(attempts)
        accepted = sorted((a.handle, a.number) for a in attempts if a.was_accepted)
        stored = site.sql("SELECT handle, followers_count FROM profiles")
        assert accepted == sorted(map(tuple, stored))
        [effects] = site.sql(
            "SELECT (SELECT count(*) FROM post_metrics), (SELECT count(*) FROM watchers),"
            " (SELECT sum(completed) FROM collector_days)"
        )
        assert tuple(effects) == (JOBS, JOBS, JOBS)
        assert "Traceback" not in "".join(process.log for process in stack.apis + stack.workers)

    by_job = defaultdict(list)
    for attempt in sorted(attempts, key=lambda attempt: attempt.number):
        by_job[attempt.handle].append(attempt)
    for leases in by_job.values():
        assert [lease.number for lease in leases] == list(range(1, len(leases) + 1))
        assert leases[-1].was_accepted
        for earlier, later in pairwise(leases):
            assert earlier.live_until <= later.received_at
    print(f"{JOBS} jobs took {len(attempts)} leases")

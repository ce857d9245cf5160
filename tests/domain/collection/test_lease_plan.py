"""A lease reads a few pages however long the queue is. BACKLOG_JOBS sets the length."""

import os

import pytest

from domain.collection import leases

BACKLOG = int(os.environ.get("BACKLOG_JOBS", 30_000))
MAX_PAGES = 60
TYPES = ("{watcher_import,daily_scrape}", "{watcher_import}", "{daily_scrape}")
FILL = """
INSERT INTO collector_jobs (source, priority, is_low_priority, handle, payload, available_at)
SELECT $1, $2 + n % 3, $2 = 0, 'p' || n, '{}', '2020-01-01' FROM generate_series(1, $3) n"""


@pytest.mark.parametrize("plan_mode", ["force_generic_plan", "force_custom_plan"])
async def test_a_lease_stays_a_few_index_probes(queue, plan_mode):
    await queue.db.execute("VACUUM FULL ANALYZE collector_jobs")
    # Rolled back, so that no ANALYZE learns of the jobs and replaces the plan.
    async with queue.db.acquire() as connection:
        await connection.execute(f"BEGIN; SET LOCAL plan_cache_mode = {plan_mode}")

        async def pages(types):
            values = leases.sql.lease.bind(
                collector_ids=f"{{{queue.collector}}}",
                types=types,
                avoided=None,
                now=queue.now,
                expires_at=queue.now,
            )
            arguments = ", ".join(f"'{value}'" if value else "NULL" for value in values)
            [explained] = await connection.fetchval(
                f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) EXECUTE lease({arguments})"
            )
            return explained["Plan"]["Shared Hit Blocks"] + explained["Plan"]["Shared Read Blocks"]

        try:
            await connection.execute(f"PREPARE lease AS {leases.sql.lease.text}")
            await pages(TYPES[0])
            await connection.execute(FILL, "watcher_import", 10, BACKLOG)
            read = [await pages(TYPES[2])]
            await connection.execute(FILL, "daily_scrape", 0, 10)
            read += [await pages(types) for types in TYPES]
            await connection.execute("ANALYZE collector_jobs")
            read += [await pages(types) for types in TYPES]
            leased = await connection.fetchval("SELECT count(leased_by) FROM collector_jobs")
        finally:
            await connection.execute("ROLLBACK; DEALLOCATE lease")
    await queue.db.execute("VACUUM FULL ANALYZE collector_jobs")

    print(f"pages read from {BACKLOG} jobs: {read}")
    assert leased == 2 * len(TYPES)
    assert max(read) <= MAX_PAGES

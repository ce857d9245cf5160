from concurrent.futures import ThreadPoolExecutor

import asyncpg

from tests.support.stack import wait_until

WAITING = "SELECT FROM pg_locks WHERE NOT granted AND relation = 'former_handles'::regclass"


async def test_one_tokens_stuck_reads_leave_connections_for_the_others(site):
    greedy, other = site.user, site.outsider
    rival = await asyncpg.connect(site.stack.urls.database_url)
    with ThreadPoolExecutor(12) as threads:
        async with rival.transaction():
            await rival.execute("LOCK former_handles")
            stuck = [threads.submit(greedy, '{ profile(handle: "a") { id } }') for _ in range(12)]
            wait_until(lambda: len(site.sql(WAITING)) >= 5)

            assert other("{ viewer { name } }") == {"name": "outsider"}
            assert len(site.sql(WAITING)) == 5
        assert [read.result() for read in stuck] == [None] * 12
    await rival.close()

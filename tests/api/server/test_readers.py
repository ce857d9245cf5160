"""Quick reads that arrive together share a round trip, and each gets what it would alone."""

import asyncio

import asyncpg
import pytest

from api.server import readers

DIVIDE = "SELECT (100 / $1::int)::text::bytea, pg_backend_pid()"


@pytest.fixture
async def fetch(connected, monkeypatch):
    monkeypatch.setattr(readers, "QUICK_SECONDS", 60)
    async with readers.connected(connected.database_url):
        fetch = readers.fetch_for(object())
        await fetch(DIVIDE, [1])
        yield fetch


async def test_each_gets_its_own_row(fetch):
    rows = await asyncio.gather(*(fetch(DIVIDE, [n]) for n in range(1, 11)))
    assert [int(row[0]) for row in rows] == [100 // n for n in range(1, 11)]
    assert len({row[1] for row in rows[: readers.MAX_JOINERS + 1]}) == 1


@pytest.mark.parametrize("divisors", [(0, 1, 2), (1, 0, 2)])
async def test_only_the_read_that_fails_fails(fetch, divisors):
    rows = await asyncio.gather(*(fetch(DIVIDE, [n]) for n in divisors), return_exceptions=True)
    for divisor, row in zip(divisors, rows, strict=True):
        if divisor:
            assert int(row[0]) == 100 // divisor
        else:
            assert isinstance(row, asyncpg.DivisionByZeroError)


@pytest.mark.parametrize("cancelled", [0, 1])
@pytest.mark.parametrize("turns", [1, 2, 3])
async def test_a_cancelled_read_takes_no_other_with_it(fetch, cancelled, turns):
    reads = [asyncio.ensure_future(fetch(DIVIDE, [n])) for n in (1, 2, 4)]
    for _ in range(turns):
        await asyncio.sleep(0)
    reads[cancelled].cancel()
    assert int((await reads[2])[0]) == 25
    assert int((await reads[1 - cancelled])[0]) == (50, 100)[cancelled]

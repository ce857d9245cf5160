"""What happens by the clock. Any number of workers may run it."""

import asyncio

import structlog

from domain import clock
from domain.collection.failures import announce_ended_cooldowns
from domain.collection.leases import expire_leases
from domain.storage.database import is_outage

log = structlog.get_logger()

SWEEP_SECONDS = 1


async def sweep() -> None:
    """Notices leases and cool-downs that have run out."""
    previous = clock.now()
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        now = clock.now()
        try:
            await expire_leases(now)
            await announce_ended_cooldowns(previous, now)
            previous = now
        except Exception as error:
            if not is_outage(error):
                log.exception("sweep failed")

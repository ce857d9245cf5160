"""Sends an actor a message whenever its topic has work, for as long as that stays undone."""

import asyncio

import structlog
from redis import RedisError

from domain import clock
from domain.storage import outbox, signals
from domain.storage.database import is_outage
from workers.actors import TopicActor

log = structlog.get_logger()

# Finds retries that have come due, and work whose wake-up or message was lost.
POLL_SECONDS = 1


async def relay(actor: TopicActor) -> None:
    async for _ in signals.wakeups(f"{outbox.CHANNEL}:{actor.topic}", seconds=POLL_SECONDS):
        try:
            if await outbox.has_due(actor.topic, clock.now()):
                await asyncio.to_thread(actor.send)
        except Exception as error:
            if not (is_outage(error) or isinstance(error, RedisError)):
                log.exception("relay failed", topic=actor.topic.value)

"""An actor for each outbox topic. A message says that there is work; the outbox says which."""

import asyncio
from contextlib import suppress

import dramatiq
import structlog
from dramatiq.brokers.redis import RedisBroker
from redis import RedisError

from domain import clock
from domain.imports import dispatch
from domain.related import tasks as related
from domain.results import settling
from domain.storage import outbox
from domain.storage.database import is_outage
from domain.storage.outbox import Task, Topic
from workers import queues

log = structlog.get_logger()

TASKS: dict[str, list[Task]] = {
    queues.IMPORTS: [dispatch.TASK],
    queues.RESULTS: [settling.TASK],
    queues.RELATED: [task for task in related.TASKS if task.topic != Topic.AI_KEYWORDS],
    queues.AI_KEYWORDS: [task for task in related.TASKS if task.topic == Topic.AI_KEYWORDS],
}

# Nobody is waiting for these. Their statements would compete with storing a burst of results, so
# they give way to it, but only for so long before each batch.
BACKGROUND = (Topic.RELATED, Topic.RESCORE, Topic.LOOKALIKES)
GIVE_WAY_SECONDS = 10

# A message that nobody has picked up by then, say because its worker died, is sent again.
RESEND_MILLISECONDS = 2000


class TopicActor:
    def __init__(self, broker: RedisBroker, queue: str, task: Task, stop: asyncio.Event) -> None:
        self.topic = task.topic
        self._task = task
        self._stop = stop
        self._redis = broker.client
        self._sent_marker = f"postbox:sent:{task.topic}"
        self._loop = asyncio.get_running_loop()
        self._is_working = self._has_more = False
        self._actor = dramatiq.actor(actor_name=task.topic.value, queue_name=queue, broker=broker)(
            self._run
        )

    def send(self) -> None:
        """Blocks. At most one message waits, however many relays ask."""
        if self._redis.set(self._sent_marker, 1, nx=True, px=RESEND_MILLISECONDS):
            self._actor.send()

    def _run(self) -> None:
        with suppress(RedisError):  # the marker also runs out by itself
            self._redis.delete(self._sent_marker)
        asyncio.run_coroutine_threadsafe(self._work(), self._loop).result()

    async def _work(self) -> None:
        """One at a time in each process, so that a backlog takes one thread and no more."""
        self._has_more = True
        if self._is_working:
            return
        self._is_working = True
        try:
            while self._has_more and not self._stop.is_set():
                self._has_more = False
                if self.topic in BACKGROUND:
                    await self._give_way_to_results()
                if await outbox.work_off(self._task, clock.now()):
                    self._has_more = True
        except Exception as error:
            # The entries are still in the outbox, so the relay sends for them again.
            if not is_outage(error):
                log.exception("batch failed", topic=self.topic.value)
        finally:
            self._is_working = False

    async def _give_way_to_results(self) -> None:
        deadline = self._loop.time() + GIVE_WAY_SECONDS
        while self._loop.time() < deadline and not self._stop.is_set():
            if not await outbox.is_behind(settling.TASK):
                return
            await asyncio.sleep(0.25)

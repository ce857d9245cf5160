"""This feature's outbox work."""

from domain.related import ai_keywords, finding, lists, lookalikes
from domain.storage.outbox import Task, Topic

# Short batches: a user's request waits for the one that is running, and then for its own.
FIND = Task(
    Topic.RELATED,
    finding.calculate,
    batch_size=25,
    backoff=(60, 300),
    on_failure=lists.publish_failure,
)
RESCORE = Task(Topic.RESCORE, lists.rescore, batch_size=50, backoff=(60, 300))
INDEX_TEXT = Task(Topic.LOOKALIKES, lookalikes.index, batch_size=50, backoff=(60, 300, 900))
# One at a time: a batch that fails is run again in halves, which would repeat paid requests.
ASK_GEMINI = Task(Topic.AI_KEYWORDS, ai_keywords.generate, batch_size=1, backoff=(60, 300, 900))

TASKS = [FIND, RESCORE, INDEX_TEXT, ASK_GEMINI]

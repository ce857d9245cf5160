"""How the queue and the day's scrapes stand."""

from api.scheduling import progress, queue, subscriptions  # noqa: F401

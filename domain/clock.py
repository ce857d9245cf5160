"""The time. Domain functions take it as a parameter; only entry points read it."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)

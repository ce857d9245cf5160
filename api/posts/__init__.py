"""Posts and their metrics."""

from api.posts import queries  # noqa: F401

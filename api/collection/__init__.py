"""What collectors call."""

from api.collection import mutations, queries  # noqa: F401

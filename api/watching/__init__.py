"""Watchers and favourites."""

from api.watching import mutations, queries  # noqa: F401

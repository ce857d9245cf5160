"""Profiles and their daily metrics."""

from api.profiles import mutations, queries  # noqa: F401

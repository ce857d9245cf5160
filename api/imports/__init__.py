"""Import runs."""

from api.imports import mutations, previews, queries, subscriptions  # noqa: F401

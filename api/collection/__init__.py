"""What collectors call, and what admins see of them and their jobs."""

from api.collection import admin, mutations, queries  # noqa: F401

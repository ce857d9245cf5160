"""Users, workspaces and tokens."""

from api.accounts import mutations, queries  # noqa: F401

"""Growth, engagement, leaderboards, the change feed and exports."""

from api.insights import engagement, growth, leaderboards  # noqa: F401

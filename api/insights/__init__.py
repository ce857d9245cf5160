"""Growth, engagement, leaderboards, the change feed and exports."""

from api.insights import changes, engagement, feeds, growth, leaderboards  # noqa: F401

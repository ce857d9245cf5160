"""Growth, engagement, the change feed and exports."""

"""Posts and their metrics over time."""

"""Rules, models and SQL, a package per feature."""

"""What a finished job changes: the one place where the features meet."""

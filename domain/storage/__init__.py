"""PostgreSQL holds every fact; Redis only wakes things."""

"""The queue of scrape jobs that collectors lease."""

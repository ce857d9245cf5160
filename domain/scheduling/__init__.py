"""Which profiles are scraped when."""

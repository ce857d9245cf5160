"""Dramatiq's queues. Each has threads of its own, so a backlog in one never delays another."""

IMPORTS = "imports"
RESULTS = "results"
RELATED = "instagram-related-profiles"
AI_KEYWORDS = "ai-keywords"

QUEUES = (IMPORTS, RESULTS, RELATED, AI_KEYWORDS)

"""Keywords, links, related profiles and lookalikes."""

from api.related import calculations, keywords, links, lookalikes, queries  # noqa: F401

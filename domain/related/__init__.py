"""Keywords, links, related profiles and lookalikes."""

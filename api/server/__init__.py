"""Carries the schema over HTTP, server-sent events and WebSockets."""

from api.server.process import serve

__all__ = ["serve"]

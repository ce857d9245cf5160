"""The postbox command."""

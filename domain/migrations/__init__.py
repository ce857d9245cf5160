"""Tortoise migrations."""

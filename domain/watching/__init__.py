"""Watchers and favourites: which profiles people follow."""

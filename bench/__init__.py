"""Measurements of speed and quality, through the running product."""

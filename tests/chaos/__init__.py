"""Breaks a running installation again and again, and checks that nothing is lost or doubled."""

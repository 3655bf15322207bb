"""Checks out and builds revisions."""

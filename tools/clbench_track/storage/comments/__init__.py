"""Keeps one comment up to date on a pull request or a merge request."""

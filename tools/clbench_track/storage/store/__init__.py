"""Keeps results on a git branch."""

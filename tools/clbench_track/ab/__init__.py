"""Builds two revisions, runs them interleaved, and compares them."""

"""Judges one set of results against another."""

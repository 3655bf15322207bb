"""Reads results of any age and format."""

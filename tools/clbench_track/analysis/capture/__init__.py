"""Chooses among saved launches, and finds the strictest check that each replay passes."""

"""Searches the kernels' tunables, and confirms what it finds."""

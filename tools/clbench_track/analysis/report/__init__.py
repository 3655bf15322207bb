"""Puts the results of any number of devices side by side."""

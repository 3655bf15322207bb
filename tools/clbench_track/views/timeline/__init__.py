"""Draws a trace as one offline page."""

"""Draws a trace written by `clbench --trace` as one offline page."""

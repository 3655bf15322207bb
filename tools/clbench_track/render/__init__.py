"""Renders a comparison in each output format."""

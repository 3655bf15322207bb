"""Measures two subjects in turn until each row has a verdict."""

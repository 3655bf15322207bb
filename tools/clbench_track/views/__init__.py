"""Findings as text, Markdown, JUnit, CSV and pages."""

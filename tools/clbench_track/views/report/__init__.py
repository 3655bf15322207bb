"""The report, as a page or a table."""

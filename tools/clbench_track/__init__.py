"""A regression gate, history and reports for Google Benchmark results."""

__version__ = "0.2.0"

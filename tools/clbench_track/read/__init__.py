"""Reads Google Benchmark results, of any age and format, into `Run` objects."""

from clbench_track.read.files import read_document, read_file, read_runs, to_run

__all__ = ["read_document", "read_file", "read_runs", "to_run"]

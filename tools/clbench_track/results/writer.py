"""Writes rows and results as Google Benchmark does."""

import json

from clbench_track.results.document import Document, Entry


def new_entry(name: str, iterations: int = 0, time_ns: float = 0.0) -> Entry:
    """The keys that every row has."""
    return {
        "name": name,
        "family_index": 0,
        "per_family_instance_index": 0,
        "run_name": name,
        "run_type": "iteration",
        "repetitions": 1,
        "repetition_index": 0,
        "threads": 1,
        **timing(iterations, time_ns),
    }


def timing(iterations: int, time_ns: float) -> Entry:
    return {
        "iterations": iterations,
        "real_time": float(time_ns),
        "cpu_time": float(time_ns),
        "time_unit": "ns",
    }


def failed_entry(name: str, message: str) -> Entry:
    return new_entry(name) | {"error_occurred": True, "error_message": message}


def result_text(document: Document) -> str:
    root = {"context": document.context, "benchmarks": document.entries}
    return json.dumps(root, indent=2, allow_nan=False) + "\n"

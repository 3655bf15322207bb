"""Knows the results of other benchmark tools by sight, so that a refusal can name them."""

import re

_MARKS = {
    "nvbench": r'"nvbench"\s*:|"nv/(cold|cpu_only)/|\ABenchmark,Device,Device Name',
    "github-action-benchmark": r'window\.BENCHMARK_DATA|"benches"\s*:',
    "pytest-benchmark": r'"machine_info"\s*:',
    "hyperfine": r'"results"\s*:\s*\[\s*\{\s*"command"|\Acommand,mean,stddev',
    "JMH": r'"primaryMetric"\s*:|\A"Benchmark","Mode"',
    "BenchmarkDotNet": r'"HostEnvironmentInfo"\s*:',
    "Criterion": r'"point_estimate"\s*:|"benchmark-complete"',
    "Catch2": r"<BenchmarkResults\b",
    "nanobench": r'"median\(elapsed\)"',
    "airspeed velocity": r'"result_columns"\s*:',
    "pyperf": r'"calibrate_loops"\s*:|"perf_version"\s*:',
    "Kernel Tuner": r'"tune_params_keys"\s*:',
    "Go's testing package": r"\d ns/op\b",
    "cargo bench": r"\d ns/iter \(\+/-",
}


def other_tool(text: str) -> str | None:
    """The tool that wrote this, unless it holds a time as Google Benchmark's JSON does."""
    if re.search(r'"real_time"\s*:', text):
        return None
    return next((tool for tool, mark in _MARKS.items() if re.search(mark, text)), None)

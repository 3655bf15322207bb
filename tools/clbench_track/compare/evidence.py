"""One side's measurements of one benchmark, reduced to what the statistics need."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from clbench_track.model import Row

_QUARTILES_PER_SIGMA = 1.349


@dataclass(frozen=True, slots=True)
class Evidence:
    """The process is the unit: each gives one number, the logarithm of its median time."""

    processes: int
    mean: float
    variance: float  # between processes; 0 for a single one
    median_error: float  # how well one process's repetitions pin down its median
    noise: float | None  # the scatter within a process, if the files give any
    device_timed: bool
    transfers: bool  # the time includes moving data between the host and the device


def gather(rows: Sequence[Row]) -> Evidence | None:
    """None unless some process has a time above zero."""
    timed = [row for row in rows if row.time_ns]
    logs = [math.log(row.time_ns) for row in rows if row.time_ns]
    if not logs:
        return None
    mean = math.fsum(logs) / len(logs)
    errors = [(row.spread or 0) / math.sqrt(row.repetitions) for row in timed]
    noises = [noise for row in timed if (noise := _noise(row)) is not None]
    return Evidence(
        processes=len(logs),
        mean=mean,
        variance=math.fsum((log - mean) ** 2 for log in logs) / max(len(logs) - 1, 1),
        median_error=statistics.median(errors),
        noise=statistics.median(noises) if noises else None,
        device_timed="/manual_time" in timed[0].name,
        transfers=timed[0].transfers,
    )


def _noise(row: Row) -> float | None:
    figures = [] if row.spread is None else [row.spread]
    if "noise_percent" in row.counters:
        figures.append(abs(row.counters["noise_percent"]) / 100 / _QUARTILES_PER_SIGMA)
    return math.log1p(max(figures)) if figures else None

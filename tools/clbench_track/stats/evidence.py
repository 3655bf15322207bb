"""The measurements of many benchmarks, reduced to the arrays that the statistics need.

The process is the unit of evidence: each gives one number for a benchmark, the logarithm of its median time.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from clbench_track.results.model import Role, Row

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

_QUARTILES_PER_SIGMA = 1.349
_MOST_NOISE = 1e6  # a median near zero can make it infinite
_FEW_RUNS = 5
_LONG_NS = 1e6  # long enough for a device to run into its power limit


@dataclass(frozen=True)
class Sample:
    """One benchmark's rows that have a time above zero, one for each process."""

    base: Sequence[Row]
    new: Sequence[Row]
    work_ratio: float = 1.0  # NEW's times are divided by this
    paired: bool = False  # base[i] and new[i] ran in lock-step


@dataclass(frozen=True)
class Evidence:
    """The first axis of every array is the benchmark."""

    base: Array  # one column for each process, padded with NaN
    new: Array
    noise: Array  # within a process, for BASE and for NEW; NaN where the files give none
    launch_rate: Array  # commands for each nanosecond; 0 where the host's clock timed it
    few_runs: Mask  # too few timed runs in a process for its noise to mean much
    load: Array  # the share of an arithmetic ceiling that a long row reaches; 0 for any other
    throttled: Mask
    is_ceiling: Mask
    host_dependent: Mask
    transfers: Mask
    paired: Mask

    def __getitem__(self, rows: Mask) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def groups(self) -> list[Array]:
        """For rows that are all paired or all not: sets of values whose variance is that of one process."""
        if not self.paired[0]:
            return [self.base, self.new]
        rounds = min(self.base.shape[1], self.new.shape[1])
        return [(self.new[:, :rounds] - self.base[:, :rounds]) / math.sqrt(2)]

    @property
    def kinds(self) -> list[Mask]:
        """The rows that show their scatter, in the sets that may learn from each other: paired, and not."""
        repeated = counts(self.base) + counts(self.new) > 2
        return [rows for rows in (repeated & self.paired, repeated & ~self.paired) if rows.any()]

    @property
    def typical_noise(self) -> Array:
        result: Array = np.nan_to_num(self.noise).mean(axis=1)
        return result


def gather(samples: Sequence[Sample]) -> Evidence:
    base = padded([_logs(sample.base) for sample in samples])
    new = padded([_logs(sample.new) for sample in samples])
    both = [(sample.base[0], sample.new[0]) for sample in samples]
    launches = np.array([max(map(_launches, rows)) for rows in both])
    longer = np.exp(np.maximum(medians(base), medians(new)))
    return Evidence(
        base,
        new - np.log([[sample.work_ratio] for sample in samples]),
        noise=np.array([(_noise(sample.base), _noise(sample.new)) for sample in samples]),
        launch_rate=launches / np.maximum(longer, 1),
        few_runs=np.array([any((row.iterations or _FEW_RUNS) < _FEW_RUNS for row in rows) for rows in both]),
        load=np.array([max(map(_load, (*sample.base, *sample.new))) for sample in samples]),
        throttled=np.array([any(row.throttle for row in rows) for rows in both]),
        is_ceiling=np.array([any(row.is_ceiling for row in rows) for rows in both]),
        host_dependent=np.array([any(row.host_dependent for row in rows) for rows in both]),
        transfers=np.array([any(row.transfers for row in rows) for rows in both]),
        paired=np.array([sample.paired for sample in samples]),
    )


def padded(lists: Sequence[Sequence[float]]) -> Array:
    width = max(map(len, lists))
    return np.array([[*values, *[math.nan] * (width - len(values))] for values in lists])


def counts(values: Array) -> Array:
    result: Array = np.isfinite(values).sum(axis=1, dtype=float)
    return result


def means(values: Array) -> Array:
    result: Array = np.nansum(values, axis=1) / counts(values)
    return result


def medians(values: Array) -> Array:
    """As numpy's nanmedian along a row, which takes ten times as long."""
    ordered, last, rows = np.sort(values, axis=1), counts(values).astype(int) - 1, np.arange(len(values))
    result: Array = (ordered[rows, last // 2] + ordered[rows, (last + 1) // 2]) / 2
    return result


def variances(values: Array) -> Array:
    """Zero for a single value."""
    squares = np.nansum((values - means(values)[:, None]) ** 2, axis=1)
    result: Array = squares / np.maximum(counts(values) - 1, 1)
    return result


def _logs(rows: Sequence[Row]) -> list[float]:
    return [math.log(row.time_ns) for row in rows if row.time_ns]


def _launches(row: Row) -> float:
    brackets = 2 * (row.role is Role.LIBRARY)  # a call's time includes the gaps to the commands around it
    return float(max(row.launches, 1) + brackets) if "/manual_time" in row.name else 0.0


def _load(row: Row) -> float:
    if row.headline != "GFLOPS" or (row.time_ns or 0) < _LONG_NS:
        return 0.0
    return min(abs(row.counters.get("peak_percent", 0)) / 100, 1.0)


def _noise(rows: Sequence[Row]) -> float:
    noises = [
        max(row.spread or 0, abs(row.counters.get("noise_percent", 0)) / 100 / _QUARTILES_PER_SIGMA)
        for row in rows
        if row.spread is not None or "noise_percent" in row.counters
    ]
    return math.log1p(min(statistics.median(noises), _MOST_NOISE)) if noises else math.nan

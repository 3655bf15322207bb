"""Simulated machines. Each takes a random generator, and gives the rows of one process."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from clbench_track.results.model import Result, Row

ROWS = 11
NAMES = [f"row{i}/manual_time" for i in range(ROWS)]


def _rows(times, spreads):
    return [
        Row(name, time_ns=float(time), repetitions=10, spread=float(spread))
        for name, time, spread in zip(NAMES, times, spreads, strict=False)
    ]


def idle_gpu(generator):
    """Launch overhead drifts by about 80 ns a process, and long kernels hardly at all."""
    times = np.geomspace(6e3, 6e5, ROWS)
    drift = generator.normal(0, 60) + generator.normal(0, 50, ROWS)
    return _rows((times + drift) * generator.lognormal(0, 0.001, ROWS), generator.uniform(0.001, 0.012, ROWS))


def busy_cpu(generator):
    """Neighbours slow a whole process, with heavy tails, and a row may look steady all the same."""
    drift = generator.normal(0, 0.2) + 0.22 * generator.standard_t(6, ROWS)
    return _rows(np.geomspace(4e4, 5e6, ROWS) * np.exp(drift), generator.lognormal(math.log(0.07), 1.1, ROWS))


def unlike_rows(generator):
    """Rows that drift from 0.2% to 20%, with nothing in the files to tell them apart."""
    drift = generator.normal(0, np.geomspace(0.002, 0.2, ROWS))
    return _rows(1e6 * np.exp(drift), [0.003] * ROWS)


def gpu_suite(generator, other_host=False):
    """A suite of 147 rows in five kinds, whose rows move together as they do on a data-centre GPU."""
    launch = generator.normal(0, 45)  # ns for each command
    step = 0.0075 * (generator.random() < 0.2)  # a clock step, which only compute-bound rows feel
    pages = generator.normal(0, 0.02) + 0.2 * (generator.random() < 0.12)
    shift = other_host * 1.0

    def kind(name, times, common, own, noise, **facts):
        for index, time in enumerate(times):
            slowed = time * math.exp(common + generator.normal(0, own)) + facts.get("launches", 1) * launch
            counters = {"noise_percent": noise * generator.lognormal(0, 0.3)}
            yield Row(f"{name}/{index}/manual_time", time_ns=slowed, counters=counters, **facts)

    host, bus = {"host_dependent": True}, {"host_dependent": True, "transfers": True}
    return [
        *kind("memory", np.geomspace(1e4, 3e6, 55), 0.004 * shift, 0.001, 0.8),
        *kind("compute", np.geomspace(2e4, 1e8, 61), step + 0.008 * shift, 0.001, 0.1),
        *kind("throttled", [2e6] * 11, 0.02 * shift, 0.017, 4),
        *kind("launches", [1.5e6] * 8, 0.08 * shift, 0.004, 0.5, launches=512, **host),
        *kind("pinned", [3e6] * 4, 0.03 * shift, 0.001, 0.4, **bus),
        *kind("pageable", [2e7] * 8, pages + 0.2 * shift, 0.025, 2.5, **bus),
    ]


def lock_step_cpu(generator):
    """Both sides of a round on a busy CPU: they share most of its load, and differ by 5%, 8% and 2%."""
    load, spreads = generator.normal(0, [0.16, 0.3, 0.14]), generator.lognormal(math.log(0.2), 0.5, 3)
    own = np.array([0.05, 0.08, 0.02]) / math.sqrt(2 * 8 / 6)  # Student's t with 8 has a variance of 8/6
    return [_rows(1e6 * np.exp(load + own * generator.standard_t(8, 3)), spreads) for _ in range(2)]


def process(rows, factor=1.0, only=None, **context):
    """A run of `rows`, with the times of all, or of the one named, multiplied."""
    scaled = (
        replace(r, time_ns=r.time_ns * factor) if only in (None, r.name) and factor != 1 else r for r in rows
    )
    return Result(Path(), context, {row.name: row for row in scaled})

"""Times one case by clbench's rule: the median device time, behind a bounded delay."""

import time
from dataclasses import dataclass

import numpy as np

from clbench_vendor.backend import Backend
from clbench_vendor.problems import Case

# clbench's own limits. A GPU lowers its clock under a lasting load, so a fair comparison runs equally long.
_SECONDS, _MIN_RUNS, _MAX_RUNS = 0.1, 5, 200
_MIN_DELAY_NS, _MAX_DELAY_NS = 200_000, 20_000_000
_WALL_RUNS = 3
_MOST_ASKED_FOR = 10_000


@dataclass(frozen=True)
class Timing:
    """What was measured for one row."""

    runs: int
    quantiles_ns: list[float]  # the least, the quartiles and the most
    wall_ns: float

    @property
    def median_ns(self) -> float:
        return self.quantiles_ns[2]

    @property
    def noise_percent(self) -> float:
        return 100 * (self.quantiles_ns[3] - self.quantiles_ns[1]) / self.median_ns


def measure(backend: Backend, case: Case, seconds: float | None, runs: int | None) -> Timing:
    """Times `runs` runs, or enough for `seconds` of device time, then verifies the last one's output."""
    problem = case.prepare()
    job = problem.job

    def host_times() -> tuple[int, int]:
        job.restore()
        backend.finish()
        start = time.perf_counter_ns()
        job.run()
        enqueued = time.perf_counter_ns()
        backend.finish()
        return enqueued - start, time.perf_counter_ns() - start

    host_times()  # the first call loads the library's kernels
    enqueue_ns, wall_ns = np.median([host_times() for _ in range(_WALL_RUNS)], axis=0)
    delay_ns = min(max(2 * enqueue_ns, _MIN_DELAY_NS), _MAX_DELAY_NS)

    samples: list[float] = []
    wanted_ns = 1e9 * (_SECONDS if seconds is None else seconds)
    fewest, most = (runs, runs) if runs else (_MIN_RUNS, _MAX_RUNS if seconds is None else _MOST_ASKED_FOR)
    while len(samples) < fewest or (len(samples) < most and sum(samples) < wanted_ns):
        job.restore()
        samples.append(backend.time_ns(job.run, delay_ns))
    problem.verify()

    return Timing(len(samples), np.percentile(samples, [0, 25, 50, 75, 100]).tolist(), float(wall_ns))

"""Times one case by clbench's rule: the median device time, behind a bounded delay."""

import time
from dataclasses import dataclass

import numpy as np

from clbench_vendor.backend import Backend
from clbench_vendor.pacing import Rule, Sample, take_runs
from clbench_vendor.problems import Case

_SHORTEST_DELAY_NS, _LONGEST_DELAY_NS = 100_000, 20_000_000
_WARM_UP_RUNS = 3
_HEAVY_SHARE = 0.6  # a GPU that is busy for more of the time than this may reach its power limit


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


def measure(backend: Backend, case: Case, rule: Rule, *, cold: bool) -> Timing:
    """Warms the library up, takes the runs that `rule` asks for, and verifies the last one's output."""
    problem = case.prepare()
    job = problem.job

    def prepare() -> None:
        job.restore()
        if cold:
            backend.flush()
        backend.finish()

    def host_times() -> tuple[int, int, int]:
        before = time.perf_counter_ns()
        prepare()
        start = time.perf_counter_ns()
        job.run()
        enqueued = time.perf_counter_ns()
        backend.finish()
        end = time.perf_counter_ns()
        return enqueued - start, end - start, end - before

    host_times()  # the first call loads the library's kernels
    warm_up = np.array([host_times() for _ in range(_WARM_UP_RUNS)])
    enqueue_ns, wall_ns, cost_ns = np.median(warm_up, axis=0)
    on_gpu = backend.device_type == "gpu"
    delay_ns = min(_SHORTEST_DELAY_NS + 2 * enqueue_ns, _LONGEST_DELAY_NS) if on_gpu else 0

    def timed_run() -> Sample:
        before = time.perf_counter_ns()
        prepare()
        return Sample(backend.time_ns(job.run, delay_ns), time.perf_counter_ns() - before)

    typical = Sample(timed_run().time_ns, cost_ns + delay_ns)
    heavy = on_gpu and typical.time_ns > _HEAVY_SHARE * typical.cost_ns
    times = take_runs(timed_run, rule, typical, heavy=heavy, fastest_ns=warm_up[:, 1].min())
    problem.verify()
    return Timing(len(times), np.percentile(times, [0, 25, 50, 75, 100]).tolist(), float(wall_ns))

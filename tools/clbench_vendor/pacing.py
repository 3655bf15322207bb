"""How many runs a row gets, and which of them count: the rule of common/measure/pacing.cpp.

A GPU lowers its clock under a lasting load, so two programs compare fairly only if they run equally long.
"""

import math
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

_DEFAULT_SECONDS, _DEFAULT_BUDGET_SECONDS = 0.1, 0.5
_FEWEST_RUNS, _MOST_DEFAULT_RUNS = 5, 200
_QUIET_ERROR, _NOISY_ERROR, _RUNS_TO_TRUST_NOISE = 0.0005, 0.01, 30
_TREND_SHARE, _TREND_ERRORS = 0.01, 3
_WATCH_NS, _SWING_NS, _SLOWED_SHARE = 0.3e9, 1e9, 0.02


class Rule(NamedTuple):
    """What the flags ask for."""

    seconds: float | None = None
    runs: int | None = None
    settle: bool = True

    @property
    def is_adaptive(self) -> bool:
        return self.seconds is None and self.runs is None

    @property
    def budget_ns(self) -> float:
        return 1e9 * max(_DEFAULT_BUDGET_SECONDS, 10 * (self.seconds or 0))


class Sample(NamedTuple):
    """A run's time on the device, and the wall time that it cost with all that was done for it."""

    time_ns: float
    cost_ns: float


def _error_of_median(times: Sequence[float]) -> float:
    lower, upper = np.percentile(times, [25, 75])
    return 0.93 * float(upper - lower) / math.sqrt(len(times))


def _has_trend(times: Sequence[float], errors: float) -> bool:
    third = max(len(times) // 3, 1)
    early, late = times[:third], times[-third:]
    doubt = errors * math.hypot(_error_of_median(early), _error_of_median(late))
    return abs(median(late) - median(early)) > max(_TREND_SHARE * median(late), doubt)


def _planned_runs(rule: Rule, typical: Sample) -> int:
    if rule.runs:
        return rule.runs
    wanted = math.ceil(
        1e9 * (_DEFAULT_SECONDS if rule.seconds is None else rule.seconds) / max(typical.time_ns, 1)
    )
    if rule.seconds is None:
        wanted = min(max(wanted, _FEWEST_RUNS), _MOST_DEFAULT_RUNS)
    return max(1, min(wanted, int(rule.budget_ns / max(typical.cost_ns, 1))))


def _runs_for(nanoseconds: float, run: Callable[[], Sample]) -> list[Sample]:
    samples, spent_ns = list[Sample](), 0.0
    while spent_ns < nanoseconds or len(samples) <= 1:
        samples.append(run())
        spent_ns += samples[-1].cost_ns
    return samples


def _settle(run: Callable[[], Sample], rule: Rule, fastest_ns: float) -> list[Sample]:
    """Watches the first runs. If their times move, they are set aside, and a whole swing is timed."""
    watch = _runs_for(_WATCH_NS, run)
    if not rule.is_adaptive:
        return []  # a fixed number of runs starts only now
    times = [sample.time_ns for sample in watch]
    moves = median(times) > (1 + _SLOWED_SHARE) * min(fastest_ns, *times) or _has_trend(times, 0)
    return _runs_for(_SWING_NS, run) if moves else watch


def _wants_more(samples: Sequence[Sample], rule: Rule, planned: int, *, heavy: bool) -> bool:
    count = len(samples)
    if count < planned and (heavy or not rule.is_adaptive or count < _RUNS_TO_TRUST_NOISE):
        return True
    if not rule.is_adaptive or count <= 1:
        return False
    times = [sample.time_ns for sample in samples]
    error = _error_of_median(times) / max(median(times), 1)
    if count < planned:
        return error > _QUIET_ERROR
    affordable = sum(sample.cost_ns for sample in samples) * (1 + 2 / count) <= rule.budget_ns
    return (
        error > _NOISY_ERROR and count < 2 * planned and affordable and not _has_trend(times, _TREND_ERRORS)
    )


def take_runs(
    run: Callable[[], Sample], rule: Rule, typical: Sample, *, heavy: bool, fastest_ns: float = math.inf
) -> list[float]:
    """The times that count. A `heavy` row may reach a GPU's power limit. `fastest_ns` is the warm-up's."""
    samples = _settle(run, rule, fastest_ns) if heavy and rule.settle else []
    planned = _planned_runs(rule, typical)
    while _wants_more(samples, rule, planned, heavy=heavy):
        samples.append(run())
    return [sample.time_ns for sample in samples]

"""The interval around a change, and what more runs would do to it. All values are log ratios."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

from scipy.special import ndtri, stdtrit

from clbench_track.compare.drift import Machine, assumed_drift
from clbench_track.compare.evidence import Evidence

ENOUGH_PROCESSES = 4  # from here up, a row's interval rests on its own measurements alone
USUAL_RUNS = 6
MOST_RUNS = 100

_LEAST_DRIFT = 2e-4  # a coarse timer can give every process the very same median
_POWER_MARGIN = 0.84  # standard errors past the boundary at which a change is caught four times in five


@dataclass(frozen=True, slots=True)
class Interval:
    centre: float
    half_width: float
    error: float  # the standard error of the centre
    drift: float | None  # the measured standard deviation between processes; None where it was assumed
    floor: float = 0.0  # the half-width that no number of runs would get below

    def no_narrower_than(self, floor: float) -> "Interval":
        return replace(self, half_width=max(self.half_width, floor), floor=floor)

    def detectable(self, threshold: float) -> float:
        return max(self.half_width, threshold) + _POWER_MARGIN * self.error


def estimate(base: Evidence, new: Evidence, machine: Machine, risk: float) -> Interval:
    """An interval that misses the true change with probability `risk`."""
    if min(base.processes, new.processes) >= ENOUGH_PROCESSES:
        return _measured(base, new, risk)
    assumed = _assumed(base, new, machine, risk)
    if base.processes == new.processes == 1:
        return assumed
    # With two or three processes Student's t is so wide that a second run would tell less than the first.
    return min(_measured(base, new, risk), assumed, key=lambda interval: interval.half_width)


def runs_to_settle(interval: Interval, threshold: float, risk: float) -> int | None:
    """Processes a side at which the row would get a verdict if its change held; None if over MOST_RUNS."""
    if interval.drift is None:
        return USUAL_RUNS
    drift, size = interval.drift, abs(interval.centre)
    room = size if size > threshold else threshold - size

    def settles(runs: int) -> bool:
        return (_student(2 * runs - 2, risk) + _POWER_MARGIN) * drift * math.sqrt(2 / runs) < room

    runs = bisect_left(range(MOST_RUNS + 1), True, lo=ENOUGH_PROCESSES, key=settles)
    return runs if runs <= MOST_RUNS and room > interval.floor else None


def _measured(base: Evidence, new: Evidence, risk: float) -> Interval:
    """Welch's interval, except that a side with fewer processes is never believed to be the steadier one."""
    few, many = sorted((base, new), key=lambda side: side.processes)
    variance_few, variance_many = (max(s.variance, s.median_error**2, _LEAST_DRIFT**2) for s in (few, many))
    if few.processes < many.processes:
        variance_few = max(variance_few, variance_many)
    share_few, share_many = variance_few / few.processes, variance_many / many.processes
    if variance_few == variance_many:
        freedom = float(few.processes + many.processes - 2)
    elif few.processes == 1:
        freedom = many.processes - 1
    else:
        freedom = (share_few + share_many) ** 2 / (
            share_few**2 / (few.processes - 1) + share_many**2 / (many.processes - 1)
        )
    error = math.sqrt(share_few + share_many)
    drift = math.sqrt((variance_few + variance_many) / 2)
    return Interval(new.mean - base.mean, _student(freedom, risk) * error, error, drift)


def _assumed(base: Evidence, new: Evidence, machine: Machine, risk: float) -> Interval:
    """As for one process a side, with at least the drift that either side shows."""
    seen = math.sqrt(max(base.variance, new.variance))
    error = math.hypot(*(max(assumed_drift(side, machine), seen) for side in (base, new)))
    return Interval(new.mean - base.mean, -float(ndtri(risk / 2)) * error, error, None)


def _student(freedom: float, risk: float) -> float:
    return -float(stdtrit(freedom, risk / 2))

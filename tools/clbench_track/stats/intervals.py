"""The interval around each change, and what more runs would do to it. All values are log ratios."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from clbench_track.stats import drift, scatter
from clbench_track.stats.evidence import Array, Evidence, Mask, counts, means, variances

FIRST_LOOK = 3  # from this many processes a side, a row's scatter is measured and not assumed
USUAL_RUNS = 6
MOST_RUNS = 100

_LEAST_DRIFT = 5e-4  # a coarse timer can give every process the very same median
_POWER_MARGIN = 0.84  # standard errors past the boundary at which a change is caught four times in five


@dataclass(frozen=True, slots=True)
class Interval:
    centre: float
    half_width: float
    error: float  # the standard error of the centre
    risk: float  # the chance that it misses the true change
    floor: float = 0.0  # the half-width that no number of runs would get below
    drift: float | None = None  # the standard deviation of one process; None where it was assumed
    borrowed: float = 0.0  # degrees of freedom from the other rows

    def detectable(self, limit: float) -> float:
        return max(self.half_width, limit) + _POWER_MARGIN * self.error

    def runs_to_settle(self, limit: float) -> int | None:
        """Processes a side at which it would get a verdict if its change held; None if over MOST_RUNS."""
        sigma, size = self.drift, abs(self.centre)
        room = (size if size > limit else limit - size) - self.floor
        if sigma is None:
            return USUAL_RUNS if room > 0 else None

        def settles(runs: int) -> bool:
            quantile = -float(stdtrit(2 * runs - 2 + self.borrowed, self.risk / 2))
            return (quantile + _POWER_MARGIN) * sigma * math.sqrt(2 / runs) < room

        runs = bisect_left(range(MOST_RUNS + 1), True, lo=FIRST_LOOK, key=settles)
        return runs if runs <= MOST_RUNS else None


def estimate(
    evidence: Evidence, limits: Array, gated: Mask, risk: float, *, interleaved: bool, hosts_differ: bool
) -> list[Interval]:
    """Intervals such that, with nothing changed, the chance that any gated row both excludes zero and lies
    past its limit is at most about `risk`."""
    base_size, new_size = counts(evidence.base), counts(evidence.new)
    sigma, freedom, borrowed = np.full_like(limits, np.inf), np.ones_like(limits), np.zeros_like(limits)
    for rows in evidence.kinds:
        sigma[rows], freedom[rows], borrowed[rows] = _measure(evidence[rows])
    centre = means(evidence.new) - means(evidence.base)
    error = sigma * np.sqrt(1 / base_size + 1 / new_size)
    # Unless the sides took turns at random, a machine's slow moods make Student's t too bold.
    chances = 2 * stdtr(freedom + borrowed, -limits / error)
    own_risk = _share_risk(chances[gated], risk if interleaved else risk / 2)
    half_width = -stdtrit(freedom + borrowed, own_risk / 2) * error

    # With few processes Student's t can be so wide that a second run would tell less than the first.
    quantile = -float(ndtri(risk / max(int(gated.sum()), 1) / 2))
    drifts = drift.assumed_drifts(evidence)
    seen = np.sqrt([variances(evidence.base), variances(evidence.new)])
    most_seen = np.maximum(seen.max(axis=0), np.median(seen.max(axis=0)))  # in this row, or the typical one
    assumed_error = np.hypot(*np.maximum(drifts.T, most_seen))
    assumed = (np.minimum(base_size, new_size) < FIRST_LOOK) & (quantile * assumed_error < half_width)
    error = np.where(assumed, assumed_error, error)
    half_width = np.where(assumed, quantile * assumed_error, half_width)

    # Nor may one side's scatter hide what the two closest processes would show if they were alone.
    shown = _gap(evidence) - quantile * np.hypot(*np.maximum(drifts.T, seen.min(axis=0)))
    half_width = np.where(shown > 0, np.minimum(half_width, np.abs(centre) - shown), half_width)

    shift = drift.recording_shift(evidence) * (not interleaved)
    allowance = drift.host_shift(evidence) * hosts_differ
    half_width = np.maximum(half_width, shift) + allowance
    return [
        Interval(
            float(centre[i]),
            float(half_width[i]),
            float(error[i]),
            own_risk,
            float(shift[i] + allowance[i]),
            None if assumed[i] else float(sigma[i]),
            float(borrowed[i]),
        )
        for i in range(len(limits))
    ]


def _measure(evidence: Evidence) -> tuple[Array, Array, float]:
    """The standard deviation of one process, its own degrees of freedom, and those borrowed."""
    groups = evidence.groups
    variance, freedom = (variances(*groups), counts(*groups) - 1) if evidence.paired[0] else _pool(*groups)
    expected = scatter.trend(variance, freedom, evidence)
    weight = scatter.trend_weight(variance, freedom, expected)
    sigma = np.sqrt(scatter.moderate(variance, freedom, expected, weight))
    return np.maximum(sigma, _LEAST_DRIFT), freedom, weight


def _pool(base: Array, new: Array) -> tuple[Array, Array]:
    """Welch's variance and degrees of freedom, but the smaller side is never believed the steadier."""
    sizes, own = np.array([counts(base), counts(new)]), np.array([variances(base), variances(new)])
    pooled = ((sizes - 1) * own).sum(axis=0) / (sizes.sum(axis=0) - 2)
    welch = (own / sizes).sum(axis=0) / (1 / sizes).sum(axis=0)
    shares = np.maximum(own, scatter.FINEST_DRIFT**2) * (sizes > 1) / sizes
    freedom = shares.sum(axis=0) ** 2 / (shares**2 / np.maximum(sizes - 1, 1)).sum(axis=0)
    return np.maximum(pooled, welch), freedom


def _share_risk(chances: Array, risk: float) -> float:
    """The risk for each interval, given each row's chance of lying past its threshold by accident.

    This is Bonferroni's correction, except that a row uses up no more than that chance: one too steady to
    reach its threshold cannot raise an alarm, and leaves its share to the others.
    """
    chances = np.sort(chances)
    spent = np.cumsum(chances) - chances
    shares = (risk - spent) / np.arange(len(chances), 0, -1)
    return min(float(shares.max()), risk) if len(chances) else risk


def _gap(evidence: Evidence) -> Array:
    """Between the two sides' closest processes; negative where the sides overlap."""
    base, new = evidence.base, evidence.new
    result: Array = np.maximum(
        np.nanmin(new, axis=1) - np.nanmax(base, axis=1), np.nanmin(base, axis=1) - np.nanmax(new, axis=1)
    )
    return result

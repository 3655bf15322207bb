"""Sets aside the odd process whose time lies far from all the others, and would hide any change."""

from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from clbench_track.stats.evidence import Array, Evidence, Mask, counts, medians
from clbench_track.stats.scatter import trend, trend_weight

_WILD = 6  # standard deviations from its side's median, at least
_CHANCE = 5e-4  # of lying that far out by accident, where the standard deviation is itself uncertain
_PROCESSES_FOR_EACH_WILD = 8
_FEWEST_TO_OUTVOTE = 5
_SIGMAS_PER_MAD = 1.4826


def without_wild(evidence: Evidence) -> Evidence:
    """Wild processes become NaN; in lock-step, so do their partners."""
    base, new = evidence.base.copy(), evidence.new.copy()
    for rows in evidence.kinds:
        own = evidence[rows]
        groups = own.groups
        rough, freedom = _robust_variance(groups), np.sum([counts(group) - 1 for group in groups], axis=0)
        expected = trend(rough, freedom, own)
        # A median deviation is worth about half the degrees of freedom of a variance.
        quantile = -stdtrit(freedom / 2 + trend_weight(rough, freedom / 2, expected), _CHANCE)
        far = np.maximum(quantile, _WILD) * np.sqrt(np.maximum(rough, expected))
        if own.paired[0]:
            found = [_wild(groups[0], np.zeros_like(far), far)] * 2
        else:
            found = [_wild(own.base, medians(own.new), far), _wild(own.new, medians(own.base), far)]
        for values, wild in zip((base, new), found, strict=True):
            row, process = np.nonzero(wild)
            values[np.flatnonzero(rows)[row], process] = np.nan
    return replace(evidence, base=base, new=new)


def _robust_variance(groups: list[Array]) -> Array:
    """The variance within the groups, from the median deviation, which a wild process cannot move."""
    deviations = np.hstack([np.abs(group - medians(group)[:, None]) for group in groups])
    size = counts(deviations) / len(groups)
    result: Array = (_SIGMAS_PER_MAD * medians(deviations) * size / (size - 0.8)) ** 2
    return result


def _wild(values: Array, rival: Array, far: Array) -> Mask:
    """`rival` is the level of the other side.

    A process that ran at that level suggests a benchmark with two speeds, which by chance fell mostly to
    different sides. It takes more processes to outvote that one.
    """
    size, far = counts(values)[:, None], far[:, None]
    wild: Mask = (np.abs(values - medians(values)[:, None]) > far) & (size >= 3)
    wild &= (np.abs(values - rival[:, None]) > far) | (size >= _FEWEST_TO_OUTVOTE)
    # More than a few are no accident: they are how the benchmark behaves.
    wild &= wild.sum(axis=1, keepdims=True) <= np.maximum(size // _PROCESSES_FOR_EACH_WILD, 1)
    return wild

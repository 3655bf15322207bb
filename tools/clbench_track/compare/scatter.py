"""Estimates each row's variance between processes, with the help of the other rows.

A few processes say little about one row's variance, but many rows together show how it follows from noise,
launches and the host. Each row's own figure is pulled toward that trend, as in Smyth's moderated t
(limma, 2004), and the pull is worth extra degrees of freedom.
"""

import numpy as np
from scipy.special import betaln, chdtri, digamma, fdtrc

from clbench_track.compare.evidence import Array, counts, medians

FINEST_DRIFT = 0.002  # differences among rows steadier than this would sway the fit, and matter to no gate
_FIT_STEPS = 20
_FIT_TOLERANCE = 0.02
_STIFFNESS = 0.5  # holds the causes to their usual proportions where there are few rows
_WEIGHTS = np.array([1, 2, 3, 4, 6, 8, 12, 16.0])  # the degrees of freedom that a trend may be worth
_IMPLAUSIBLE = 1e-3  # the chance below which a row's own steadiness overrules the trend

_WILD = 6  # standard deviations from its side's median at which a process is wild
_TAME = 3  # and to which it is then moved
_PROCESSES_FOR_EACH_WILD = 8
_FEWEST_TO_OUTVOTE = 5
_SIGMAS_PER_MAD = 1.4826


def trend(variance: Array, freedom: Array, causes: Array, least: Array) -> Array:
    """The variance that each row's `causes` predict, once each cause is scaled to fit all the rows."""
    observed = np.log(np.maximum(variance, FINEST_DRIFT**2)) + np.log(freedom / 2) - digamma(freedom / 2)
    parts = causes**2
    scales = np.full(parts.shape[1], np.mean(observed - np.log(parts.sum(axis=1))))  # as logarithms
    spring = _STIFFNESS * (np.eye(len(scales)) - 1 / len(scales))
    for _ in range(_FIT_STEPS):  # damped Gauss-Newton steps
        scaled = parts * np.exp(scales)
        total = scaled.sum(axis=1)
        shares = scaled / total[:, None]
        gradient = shares.T @ (observed - np.log(total)) - spring @ scales
        step = np.linalg.solve(shares.T @ shares + spring, gradient)
        scales += 0.7 * np.tanh(step)
        if np.abs(step).max() < _FIT_TOLERANCE:
            break
    return np.maximum(parts @ np.exp(scales), least)


def trend_weight(variance: Array, freedom: Array, expected: Array) -> float:
    """The degrees of freedom that the trend is worth: fewer, the further some rows lie above it.

    Rows below it do not count, since only a row that is noisier than it seems raises false alarms.
    """
    others = float(freedom.sum() - freedom.mean())  # a row cannot borrow from itself
    above = variance > expected
    ratio, own = (variance / expected)[above, None], freedom[above, None]
    # The density of Fisher's F, given that it exceeds 1, less the terms that are the same for every weight.
    density = (
        own / 2 * np.log(own / _WEIGHTS)
        - (own + _WEIGHTS) / 2 * np.log1p(own * ratio / _WEIGHTS)
        - betaln(own / 2, _WEIGHTS / 2)
        - np.log(fdtrc(own, _WEIGHTS, 1))
    ).sum(axis=0)
    weight = 1 / float(np.average(1 / _WEIGHTS, weights=np.exp(density - density.max())))
    return weight * others / (weight + others)


def moderate(variance: Array, freedom: Array, expected: Array, weight: float) -> Array:
    """Pulls each variance toward the trend, or toward the most that the row's own processes allow."""
    most = np.maximum(variance, FINEST_DRIFT**2) * freedom / chdtri(freedom, 1 - _IMPLAUSIBLE)
    result: Array = (freedom * variance + weight * np.minimum(expected, most)) / (freedom + weight)
    return result


def robust_variance(groups: list[Array]) -> Array:
    """The variance within the groups, from the median deviation, which a wild process cannot move."""
    deviations = np.hstack([np.abs(group - medians(group)[:, None]) for group in groups])
    size = counts(deviations) / len(groups)
    result: Array = (_SIGMAS_PER_MAD * medians(deviations) * size / (size - 0.8)) ** 2
    return result


def tame(values: Array, rival: Array, sigma: Array) -> Array:
    """Moves each row's wild process near to the rest. `rival` is the level of the other side.

    One that ran at the other side's level suggests a benchmark with two speeds, which by chance fell mostly
    to different sides. It takes more processes to outvote that one.
    """
    size, centre, sigma = counts(values)[:, None], medians(values)[:, None], sigma[:, None]
    distance = np.nan_to_num(np.abs(values - centre))
    wild = (distance > _WILD * sigma) & (size >= 3)
    wild &= (np.abs(values - rival[:, None]) > _WILD * sigma) | (size >= _FEWEST_TO_OUTVOTE)
    # More than a few are no accident: they are how the benchmark behaves.
    wild &= wild.sum(axis=1, keepdims=True) <= np.maximum(size // _PROCESSES_FOR_EACH_WILD, 1)
    return np.where(wild, centre + np.sign(values - centre) * _TAME * sigma, values)

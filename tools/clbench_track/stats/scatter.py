"""Estimates each row's variance between processes, with the help of the other rows.

A few processes say little about one row's variance, but many rows together show how it follows from noise,
launches and the host. Each row's own figure is pulled toward that trend, as in Smyth's moderated t
(limma, 2004), and the pull is worth extra degrees of freedom.
"""

import numpy as np
from scipy.special import betaln, chdtri, digamma, fdtrc

from clbench_track.stats.drift import usual_drifts
from clbench_track.stats.evidence import Array, Evidence

FINEST_DRIFT = 0.002  # differences among rows steadier than this would sway the fit, and matter to no gate
_FIT_STEPS = 20
_FIT_TOLERANCE = 0.02
_STIFFNESS = 0.5  # holds the causes to their usual proportions where there are few rows
_WEIGHTS = np.array([1, 2, 3, 4, 6, 8, 12, 16.0])  # the degrees of freedom that a trend may be worth
_IMPLAUSIBLE = 1e-3  # the chance below which a row's own steadiness overrules the trend


def trend(variance: Array, freedom: Array, evidence: Evidence) -> Array:
    """The variance that each row's causes of drift predict, once each is scaled to fit all the rows."""
    observed = np.log(np.maximum(variance, FINEST_DRIFT**2)) + np.log(freedom / 2) - digamma(freedom / 2)
    parts = usual_drifts(evidence) ** 2
    # Between paired processes most causes have cancelled, so their usual size is no lower bound.
    least = np.where(evidence.paired, parts[:, 0], parts.sum(axis=1))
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

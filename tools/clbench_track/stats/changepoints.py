"""Finds lasting changes of level in a sequence of numbers.

Excursions too short to last are flattened first. The rest is cut into level stretches by penalised
least squares, and a cut stays only if the levels beside it are clearly apart.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Floats = NDArray[np.float64]

LASTING = 3  # a level counts once this many results have held it
_FALSE_STEP_RATE = 0.01
_LEAST_NOISE = 1e-4


def find_levels(logs: Sequence[float], least_step: float, series_count: int = 1) -> list[int]:
    """The indexes at which a new level starts. `logs` are log times; `least_step` is a log ratio."""
    raw = np.asarray(logs, dtype=np.float64)
    if len(raw) < 2 * LASTING:
        return []
    values, noise = cleaned(raw, least_step)
    bounds = partition(values / noise, cut_penalty(len(values)))
    risk = _FALSE_STEP_RATE / (series_count * len(values))
    while len(bounds) > 2:
        margins = _margins([values[a:b] for a, b in pairwise(bounds)], noise, least_step, risk)
        if min(margins) > 1:
            break
        del bounds[1 + margins.index(min(margins))]
    for index in range(1, len(bounds) - 1):
        start, cut, end = bounds[index - 1 : index + 2]
        bounds[index] = start + _sharpen(raw[start:end], cut - start)
    return bounds[1:-1]


def cleaned(raw: Floats, least_step: float) -> tuple[Floats, float]:
    """The values without their outliers, and the noise."""
    noise = _noise(raw)
    return _without_outliers(raw, max(4 * noise, least_step / 2)), noise


def cut_penalty(size: int) -> float:
    """The squared error, in units of the noise, that one more cut must save."""
    return 3 * math.log(size)


def _noise(values: Floats) -> float:
    """From the typical gap between neighbours, which neither steps nor outliers move."""
    return max(float(np.median(np.abs(np.diff(values)))) / (0.6745 * math.sqrt(2)), _LEAST_NOISE)


def _without_outliers(values: Floats, tolerance: float) -> Floats:
    """A running median keeps the edge of a lasting step where it is, and removes anything shorter."""
    reach = LASTING - 1
    first, last = np.median(values[:LASTING]), np.median(values[-(2 * LASTING - 1) :])
    padded = np.concatenate([np.full(reach, first), values, np.full(reach, last)])
    smooth = np.median(np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1), axis=1)
    return np.where(np.abs(values - smooth) > tolerance, smooth, values)


def partition(values: Floats, penalty: float) -> list[int]:
    """The bounds that minimise squared error plus `penalty` for each stretch, by dynamic programming."""
    size = len(values)
    sums = np.concatenate([[0.0], np.cumsum(values - values.mean())])
    cost = np.full(size + 1, np.inf)
    cost[0] = 0
    previous = [0] * (size + 1)
    for end in range(LASTING, size + 1):
        starts = np.arange(end - LASTING + 1)
        # The sum of squares is the same for every partition, so only the means' share is counted.
        candidates = cost[starts] - (sums[end] - sums[starts]) ** 2 / (end - starts) + penalty
        previous[end] = int(np.argmin(candidates))
        cost[end] = candidates[previous[end]]
    bounds = [size]
    while bounds[-1]:
        bounds.append(previous[bounds[-1]])
    return bounds[::-1]


def _sharpen(values: Floats, cut: int) -> int:
    """An outlier beside a step drags the running median's edge. Moves the cut to where it fits best."""
    before, after = float(np.median(values[:cut])), float(np.median(values[cut:]))
    clipped = np.clip(values, min(before, after), max(before, after))
    misfit = np.cumsum(np.abs(clipped - before) - np.abs(clipped - after))
    nearby = range(max(cut - LASTING, LASTING), min(cut + LASTING, len(values) - LASTING) + 1)
    return min(nearby, key=lambda index: misfit[index - 1])


def _margins(stretches: list[Floats], noise: float, least_step: float, risk: float) -> list[float]:
    """For each cut, its step over the least that would count; above 1 it stays."""
    margins = []
    for before, after in pairwise(stretches):
        freedom = len(before) + len(after) - 2
        scatter = math.sqrt((before.var() * len(before) + after.var() * len(after)) / freedom)
        error = max(scatter, noise) * math.sqrt(1 / len(before) + 1 / len(after))
        needed = max(-float(stdtrit(freedom, risk / 2)) * error, least_step)
        margins.append(abs(float(np.median(after) - np.median(before))) / needed)
    return margins

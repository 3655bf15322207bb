"""Finds slow creeps: stretches that a ramp between two levels describes better than any steps do."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from clbench_track.stats.changepoints import LASTING, Floats, cleaned, cut_penalty, partition

_SHORTEST = 2 * LASTING - 1  # from the last result at the old level to the first at the new one
_RAMP_PENALTY = 1.5  # in cuts: a ramp has two ends where a step has one
_SLIGHT = 1 / 5  # of the threshold. Steps this small count as noise, so that a run of them is a creep
_GRID = 16


class Creep(NamedTuple):
    last_old: int
    first_new: int
    before: float  # the two levels, as log times
    after: float
    replaces: range  # the cuts that were its coarse outline


def find_creeps(
    logs: Sequence[float], cuts: Sequence[int], least_step: float, series_count: int = 1
) -> list[Creep]:
    """`cuts` are what `find_levels` gives for the same arguments."""
    if len(logs) <= _SHORTEST:
        return []
    values, noise = cleaned(np.asarray(logs, dtype=np.float64), least_step)
    noise = max(noise, _SLIGHT * least_step)
    penalty = cut_penalty(len(values))
    creeps: list[Creep] = []
    taken: set[int] = set()
    for start, end in sorted(_windows(values, cuts), key=lambda window: window[0] - window[1]):
        part = values[start:end] / noise
        if len(part) <= _SHORTEST or np.ptp(part) * noise <= least_step or taken & {start, end - 1}:
            continue
        first, last, before, after, misfit = _fit_ramp(part)
        cost = misfit + _RAMP_PENALTY * penalty
        stands_out = cost + 2 * math.log(series_count) < _misfit(part, [0, len(part)])
        if stands_out and abs(after - before) * noise > least_step:
            bounds = partition(part, penalty)
            if cost < _misfit(part, bounds) + penalty * (len(bounds) - 2):
                inside = range(start + 1, end)
                creeps.append(Creep(start + first, start + last, before * noise, after * noise, inside))
                taken.update(range(start, end))
    return sorted(creeps, key=lambda creep: creep.last_old)


def _windows(values: Floats, cuts: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Every run of level stretches that all go one way."""
    bounds = [0, *cuts, len(values)]
    rises = np.diff([np.median(values[a:b]) for a, b in pairwise(bounds)]) > 0
    for left, right in combinations(range(len(bounds)), 2):
        if len(set(rises[left : right - 1])) <= 1:
            yield bounds[left], bounds[right]


def _misfit(values: Floats, bounds: Sequence[int]) -> float:
    return float(sum(values[a:b].var() * (b - a) for a, b in pairwise(bounds)))


def _fit_ramp(values: Floats) -> tuple[int, int, float, float, float]:
    """Its two ends, its two levels and the squared error. The ends come from ever finer grids."""
    size = len(values)
    places, centred = np.arange(size), values - values.mean()
    first = last = size // 2
    reach = size / 2
    while True:
        firsts, lasts = (
            np.unique(np.linspace(end - reach, end + reach, _GRID + 1).round().clip(0, size - 1))
            for end in (first, last)
        )
        ends = np.array([(a, b) for a in firsts for b in lasts if b - a >= _SHORTEST])
        shapes = ((places - ends[:, :1]) / np.diff(ends)).clip(0, 1)
        means = shapes.mean(axis=1)
        rises = shapes @ centred / (size * shapes.var(axis=1))
        explained = rises * (shapes @ centred)
        best = int(np.argmax(explained))
        first, last = map(int, ends[best])
        if 2 * reach <= _GRID:
            before = float(values.mean() - rises[best] * means[best])
            return (
                first,
                last,
                before,
                before + float(rises[best]),
                float(centred @ centred - explained[best]),
            )
        reach = math.ceil(4 * reach / _GRID)

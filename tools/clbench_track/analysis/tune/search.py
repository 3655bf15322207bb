"""Chooses the candidate to try next.

Candidates with similar values take similar times, and tend to be refused together. A Gaussian process turns
that into a forecast, with its uncertainty, for each candidate that has not been tried. The next one is that
from which most gain is expected, allowing for the chance that it does not run at all.

Tunables interact, and a value that failed in bad company may be the best in good. The forecast cannot know
that. So when it stops finding gains, every other candidate is one step from the best, while any is untried.
Where most are refused, the kernel probably ties its tunables together, so several take a step at once.
"""

import random
from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from clbench_track.analysis.tune.space import Candidate, Space

Array: TypeAlias = NDArray[np.float64]

_REACH = 2.0  # two candidates are 1/e alike when their values differ by this many whole ranges in all
_KINSHIP = 0.7  # how alike one candidate's results are on two shapes
_NOISE = 0.05  # the share of the results' variance that is put down to chance
_SAMPLED = 400  # candidates weighed at each step, besides the neighbours of the best
_LEADERS = 5
_PATIENCE = 8  # timings without a new best, after which the steps begin
_STEP_EVERY = 2
_SPARSE = 2  # attempts for each that ran, past which the kernel seems to tie its tunables together
_LEAP_UNLESS = 4  # one attempt in so many still follows the forecast then
_REMEMBERED = 300  # results in a forecast, whose cost grows with their cube
_LEAST_CHANCE = 0.02


class Observation(NamedTuple):
    candidate: Candidate
    gain: float | None  # the logarithm of its speed over the default's; None if it did not run rightly
    own: bool = True  # False where it is of another shape of the same kernel


def propose(
    space: Space, results: Sequence[Observation], busy: Collection[Candidate], generator: random.Random
) -> Candidate | None:
    """None when all have been tried. `busy` are being tried now. `results` must hold the default's."""
    timed = sorted((each for each in results if each.gain is not None), key=lambda each: -(each.gain or 0))
    nearby = [near for each in timed[:_LEADERS] for near in space.neighbours(each.candidate)]
    taken = {each.candidate for each in results if each.own} | set(busy)
    own = [each for each in results if each.own]
    if len(own) > _SPARSE * (1 + sum(each.gain is not None for each in own)) and len(taken) % _LEAP_UNLESS:
        leaps = (space.joint_steps(each.candidate) for each in (*timed[:_LEADERS], own[0]))
        if leap := next((near for nears in leaps for near in nears if near not in taken), None):
            return leap
    best = timed[0] if timed else results[-1]
    steps = [near for near in space.steps(best.candidate) if near not in taken]
    since_best = sum(each.own and each.gain is not None for each in results[results.index(best) + 1 :])
    stepping = steps and since_best >= _PATIENCE and len(taken) % _STEP_EVERY == 0
    pool = steps if stepping else nearby + space.sample(_SAMPLED + len(taken), generator)
    if not (untried := [candidate for candidate in dict.fromkeys(pool) if candidate not in taken]):
        return None
    generator.shuffle(untried)  # for ties

    places = _places(space, untried)
    worth = _chance_to_run(space, results[-_REMEMBERED:], places)
    if any(each.own for each in timed):
        worth *= _expected_gain(space, sorted(timed, key=lambda each: not each.own)[:_REMEMBERED], places)
    if busy:  # what is learnt from those will largely hold for candidates like them
        worth *= np.prod(1 - _likeness(places, _places(space, list(busy))) ** 2, axis=1)
    return untried[int(np.argmax(worth))]


def _expected_gain(space: Space, timed: Sequence[Observation], places: Array) -> Array:
    """Over the best so far, in standard deviations of the results."""
    gains = np.array([each.gain for each in timed], dtype=float)
    # How very slow a bad candidate is says little about the good ones.
    gains = np.maximum(gains, np.quantile(gains, 0.25))
    gains = (gains - gains.mean()) / (gains.std() or 1)
    mean, deviation = _forecast(space, timed, gains, places)
    lead = (mean - max(gain for gain, each in zip(gains, timed, strict=True) if each.own)) / deviation
    expected: Array = deviation * (lead * ndtr(lead) + np.exp(-(lead**2) / 2) / np.sqrt(2 * np.pi))
    return expected


def _chance_to_run(space: Space, results: Sequence[Observation], places: Array) -> Array:
    ran = np.array([each.gain is not None for each in results], dtype=float)
    mean, _ = _forecast(space, results, ran - ran.mean(), places)
    chance: Array = np.clip(mean + ran.mean(), _LEAST_CHANCE, 1)
    return chance


def _forecast(
    space: Space, results: Sequence[Observation], seen: Array, places: Array
) -> tuple[Array, Array]:
    """The mean and the standard deviation at each place, for this row."""
    known = _places(space, [each.candidate for each in results])
    own = np.array([each.own for each in results])
    among = _likeness(known, known) * np.where(np.outer(own, own), 1, _KINSHIP)
    np.fill_diagonal(among, 1 + _NOISE)
    across = _likeness(places, known) * np.where(own, 1, _KINSHIP)
    weights = np.linalg.solve(among, across.T)
    return seen @ weights, np.sqrt(np.maximum(1 - np.sum(across * weights.T, axis=1), 1e-9))


def _places(space: Space, candidates: Sequence[Candidate]) -> Array:
    """Each value as its rank among the declared ones, from 0 to 1. A default that varies lies between."""
    columns = np.array(candidates, dtype=float).T
    ranks = [
        np.interp(column, tunable.declared, np.linspace(0, 1, len(tunable.declared)))
        for column, tunable in zip(columns, space.tunables, strict=True)
    ]
    places: Array = np.nan_to_num(np.array(ranks).T, nan=0.5)
    return places


def _likeness(some: Array, others: Array) -> Array:
    likeness: Array = np.exp(-cdist(some, others, "cityblock") / _REACH)
    return likeness

"""The choice of candidates."""

import math
import random

from clbench_track.analysis.tune.search import Observation, propose
from clbench_track.analysis.tune.space import Space, Tunable

POWERS = (1, 2, 4, 8, 16, 32)
SPACE = Space(tuple(Tunable("k.cl", name, POWERS, 1) for name in "ABCD"))
BEST = (16, 4, 8, 2)


def gain(candidate):
    """A bowl, beside a region that is refused."""
    if candidate[0] * candidate[1] > 64:
        return None
    return -math.dist(map(math.log2, candidate), map(math.log2, BEST)) / 4


def search(space, steps, judge, seed, known=()):
    results, generator = [*known, Observation(space.default, judge(space.default))], random.Random(seed)
    while len(results) < len(known) + steps and (candidate := propose(space, results, (), generator)):
        results.append(Observation(candidate, judge(candidate)))
    return results[len(known) :]


def test_it_finds_the_best_of_1296_in_60_attempts():
    for seed in range(3):
        assert BEST in [each.candidate for each in search(SPACE, 60, gain, seed)]


def test_another_shapes_results_lead_it_there_at_once():
    known = [each._replace(own=False) for each in search(SPACE, 60, gain, 0)]
    assert max(each.gain or -9 for each in search(SPACE, 4, gain, 1, known) if each.gain != 0) >= -0.25


def test_a_gain_one_step_from_the_default_is_found_though_that_value_is_bad_elsewhere():
    space = Space(tuple(Tunable("k.cl", name, POWERS, 4) for name in "ABCDEF"))
    lone = (4, 4, 8, 4, 4, 4)

    def judge(candidate):
        distance = math.dist(map(math.log2, candidate), map(math.log2, space.default))
        return 0.02 if candidate == lone else -distance / 50 - (candidate[2] > 4)

    for seed in range(3):
        assert lone in [each.candidate for each in search(space, 40, judge, seed)]


def test_a_small_space_is_tried_whole_with_its_undeclared_and_varying_defaults():
    space = Space((Tunable("k.cl", "A", (2, 4), 3), Tunable("k.cl", "B", (0,), None)))
    tried = [each.candidate for each in search(space, 99, lambda _: 0.0, 0)]
    assert len(tried) == 6
    assert set(tried) == {(a, b) for a in (2, 3, 4) for b in (0, None)}
    assert space.values((3, None)) == {"k.cl": {"A": 3}}
    assert propose(space, [Observation(space.default, 0.0)], tried, random.Random(0)) is None


def test_it_finds_rivals_where_the_kernel_ties_its_tunables_together():
    space = Space(tuple(Tunable("k.cl", name, (*POWERS, 64, 128), 8) for name in "ABCD"))
    for runs in (
        lambda c: len(set(c)) == 1,
        lambda c: (c[0] * c[1] == 64 == c[2] * c[3] and c[0] != 8) or c == space.default,
    ):
        found = search(space, 45, lambda c, runs=runs: 0.0 if runs(c) else None, 0)
        assert sum(each.gain is not None for each in found) > 1

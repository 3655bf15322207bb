"""A large shape, for which the search found no time after its default."""

from clbench_track.analysis.tune.finals import Finals
from clbench_track.analysis.tune.space import Space, Tunable
from clbench_track.analysis.tune.target import Attempt, Fate, Target

TIMES = {(1,): 100, (2,): 50, (4,): 120}


class Examiner:
    def time(self, _worker, target, candidate):
        target.attempts.append(Attempt(candidate, Fate.TIMED, time_ns=TIMES[candidate]))
        return target.attempts[-1]


def shapes(*attempts_on_small):
    space = Space((Tunable("k.cl", "X", (1, 2, 4, 8), 1),))
    small, large = kin = [Target(name, space, {}, {}, [], 1, "kind", name) for name in ("small", "large")]
    for target in kin:
        target.kin = kin
        Examiner().time(None, target, space.default)
    small.attempts += attempts_on_small
    return small, large


def test_it_races_the_small_shapes_leader():
    small, large = shapes(Attempt((2,), Fate.TIMED, time_ns=50), Attempt((2,), Fate.CHECKED))
    Examiner().time(None, large, (4,))
    assert large.lacks_time()

    finals = Finals([small, large], Examiner())
    finals.race(None)
    assert finals.winner(large) == (2,)
    assert not large.lacks_time()


def test_a_candidate_that_did_not_run_is_no_rival_to_the_default():
    small, large = shapes(Attempt((8,), Fate.REFUSED))
    assert large.lacks_time() and small.lacks_time()
    small.attempts.append(Attempt((4,), Fate.TIMED, time_ns=200))
    assert large.lacks_time() and not small.lacks_time()

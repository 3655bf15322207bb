"""How the other commands tell tuned results apart."""

from pathlib import Path

from clbench_track.results.experiment import (
    Aspect,
    differences,
    differences_for_row,
    identity,
    what_tells_apart,
)
from clbench_track.results.model import Result

PLAIN, TUNED, OTHER = (
    Result(Path(), {"device": "GPU", **more}, {})
    for more in ({}, {"tuned.A/n:1": "k.cl:X=2"}, {"tuned.A/n:1": "k.cl:X=4"})
)


def test_tuned_values_are_named_beside_their_own_row_alone():
    assert differences_for_row("A/n:1/manual_time", [TUNED], [OTHER]) == (
        "tuned values (k.cl:X=2 → k.cl:X=4)",
    )
    assert differences_for_row("A/n:2/manual_time", [PLAIN], [TUNED]) == ()
    assert differences(PLAIN, TUNED) == ("tuned values (A/n:1)",)


def test_each_tuning_is_an_experiment_of_its_own_with_a_short_title():
    assert len({identity(run, Aspect.EXPERIMENT) for run in (PLAIN, TUNED, OTHER)}) == 3
    assert what_tells_apart([PLAIN, TUNED]) == ["", "tuned"]
    assert what_tells_apart([PLAIN, TUNED, OTHER]) == ["", "tuning 1", "tuning 2"]

"""The gate on an application's rows, with times that the test chooses."""

import re
from pathlib import Path

import pytest
from track_samples import JITTER, compare

from clbench_track.analysis.compare.accept import parse_acceptance
from clbench_track.analysis.compare.policy import FailOn
from clbench_track.base.config import Config, CounterGate
from clbench_track.base.names import short_name
from clbench_track.base.process import Ending
from clbench_track.results.read.files import to_result
from clbench_track.subjects.application.journal import Bin, Device, Journal, Tally
from clbench_track.subjects.application.result import failure_of, make_document

GPU = Device("Some GPU", "", "gpu", "Some platform", "1", "OpenCL 3.0", "")
COPY = ("copy", 64, 10, 500)


def tally(name, group, launches, microseconds, device=GPU, code="c0de"):
    bins = [Bin(1000 * microseconds, launches)]
    return Tally(name, device, launches, False, code, "", 0, (4096,), (group,), 0, 0, 0, 0, bins)


def document(*tallies, status=0):
    return make_document([Journal(incomplete=False, tallies=list(tallies))], Ending(status), {})


def side(*kernels):
    """Each is a name, a work-group's size, a count and a time."""
    return [to_result(document(*(tally(*k[:3], k[3] * f) for k in kernels))) for f in JITTER]


def failing(comparison):
    return {short_name(row.name) for row in comparison.judgements if row.fails}


BASE = side(("blur", 64, 100, 200), COPY)


def test_unchanged_code_passes():
    assert compare(BASE, BASE, strict=True).outcome == "PASS"


def test_more_launches_fail_and_are_explained():
    comparison = compare(BASE, side(("blur", 64, 150, 200), COPY))
    assert failing(comparison) == {"blur/total", "blur/total [launches]"}
    total = next(row for row in comparison.judgements if row.name == "blur/total/manual_time")
    assert "count (100 → 150)" in total.explanation[0]


def test_the_configuration_sets_the_threshold_for_launches():
    new = side(("blur", 64, 101, 200), COPY)
    assert compare(BASE, new).outcome == "PASS"
    exact = Config(counters=(CounterGate("launches", False, 0.0),))
    assert "blur/total [launches]" in failing(compare(BASE, new, config=exact))


def test_a_slower_shape_does_not_escape_as_a_missing_row():
    comparison = compare(BASE, side(("blur", 8, 100, 300), COPY))
    assert failing(comparison) == {"blur/total"}
    assert "work-group (64 → 8)" in comparison.judgements[0].explanation[0]


@pytest.mark.parametrize("microseconds", [100, 200])
def test_a_new_shape_that_is_no_slower_passes(microseconds):
    new = side(("blur", 8, 100, microseconds), COPY)
    assert compare(BASE, new, fail_on=frozenset([FailOn.MISSING])).outcome == "PASS"


def test_a_kernel_that_is_gone_is_missing():
    assert compare(BASE, side(COPY)).outcome == "UNDECIDED"


def test_a_new_or_renamed_kernel_is_judged_in_the_whole():
    assert failing(compare(BASE, side(("blur2", 64, 100, 300), COPY))) == {"all-commands/total"}
    more = side(("blur", 64, 100, 200), COPY, ("extra", 64, 1, 9000))
    assert failing(compare(BASE, more)) == {"all-commands/total"}
    assert not failing(compare(BASE, more, config=Config(ignore=(re.compile("^extra/"),))))


@pytest.mark.parametrize(("microseconds", "outcome"), [(1, "PASS"), (1000, "UNDECIDED")])
def test_only_a_row_that_could_matter_leaves_the_gate_undecided(microseconds, outcome):
    def runs(slowdown=1):
        return [
            to_result(
                Path("run"), document(tally("blur", 64, 100, 200), tally("odd", 1, 1, microseconds * factor))
            )
            for factor in (slowdown * each for each in (1, 1.5, 0.7, 1.2, 0.8, 1.1))
        ]

    assert compare(runs(), runs()).outcome == outcome
    assert "odd/total" in failing(compare(runs(), runs(slowdown=10)))


def test_accepting_a_kernels_own_rows_is_enough():
    new = side(("blur", 64, 200, 300), COPY)
    assert compare(BASE, new, accepted=(parse_acceptance("^blur/"),)).outcome == "PASS"


def test_a_crash_fails_the_gate_though_it_saves_time():
    crashed = to_result(document(tally("blur", 64, 10, 200), status=-11))
    assert failing(compare(BASE, [crashed])) == {"all-commands/total"}


def test_two_programs_kernels_of_one_name_weigh_by_their_launches():
    row = document(tally("k", 64, 3, 100), tally("k", 64, 1, 500, code="0the")).entries[-1]
    assert row["real_time"] == 200_000 == sum(command["time_ns"] for command in row["commands"])


def test_each_device_has_its_rows():
    result = document(tally("k", 64, 1, 100), tally("k", 64, 1, 900, GPU._replace(name="Other/CPU")))
    assert result.context["device"] == "Other/CPU + Some GPU"
    totals = {row["axes"].get("device"): row["real_time"] for row in result.entries if row.get("is_total")}
    assert totals == {None: 1_000_000, "Other-CPU": 900_000, "Some GPU": 100_000}


def test_a_driver_whose_events_all_last_a_nanosecond_gives_no_pass():
    assert "no usable timestamps" in failure_of(document(tally("k", 64, 5, 0.001)))

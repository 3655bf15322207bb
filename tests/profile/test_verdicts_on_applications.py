"""The gate on an application's rows, with times that the test chooses."""

import re
from collections import Counter
from dataclasses import replace

import pytest
from track_samples import JITTER, compare

from clbench_track.analysis.compare.accept import parse_acceptance
from clbench_track.analysis.compare.policy import FailOn
from clbench_track.base.config import Config, CounterGate
from clbench_track.base.names import short_name
from clbench_track.base.process import Ending
from clbench_track.results.read.files import to_result
from clbench_track.subjects.application.execution import Execution
from clbench_track.subjects.application.journal import Bin, Device, Journal, Tally
from clbench_track.subjects.application.outputs import compare_reads
from clbench_track.subjects.application.result import Findings, make_document

GPU = Device("Some GPU", "Some GPU", "Some GPU", "gpu", "Some platform", "1", "OpenCL 3.0", "1234")
WALL, SPAN = "whole-run/wall", "whole-run/span"
BLUR, COPY = ("blur", 64, 100, 200), ("copy", 64, 10, 500)  # 20 ms and 5 ms
NOISY = (1, 1.5, 0.7, 1.2, 0.8, 1.1)
AS_THE_ACTION = {"interleaved": True, "fail_on": frozenset(FailOn) - {FailOn.UNVERIFIED}}


def tally(name, group, launches, microseconds, device=GPU, code="c0de", size=4096):
    bins = [Bin(1000 * microseconds, launches)]
    return Tally(name, device, launches, False, code, "", 0, (size,), (group,), 0, 0, 0, 0, bins=bins)


def execution(*tallies, idle_ms=0, start_ms=10, status=0, **figures):
    first = round(1e6 * start_ms)
    last = (
        first + round(sum(each.total_ns for each in tallies) + 1e6 * idle_ms) - figures.get("overlap_ns", 0)
    )
    facts = {"commands": 1, "incomplete": False, "first_ns": first, "last_ns": last, **figures}
    return Execution([Journal(tallies=list(tallies), **facts)], Ending(status), 0, last)


def result(run, context=(), **findings):
    return to_result(make_document({"": run}, dict(context), {"": Findings(**findings)}))


def side(*kernels, idle_ms=0, start_ms=10, factors=JITTER, findings=(), context=(), **figures):
    """Each kernel is a name, a work-group's size, a count and a time."""
    runs = (
        execution(
            *(tally(*k[:3], k[3] * f) for k in kernels), idle_ms=idle_ms * f, start_ms=start_ms * f, **figures
        )
        for f in factors
    )
    return [result(run, context, **dict(findings)) for run in runs]


def failing(comparison):
    return {short_name(row.name) for row in comparison.judgements if row.fails}


def row_of(comparison, name):
    return next(row for row in comparison.judgements if short_name(row.name) == name)


def naming(pattern, percent=5):
    return Config(thresholds=((re.compile(pattern), percent / 100),))


BASE = side(BLUR, COPY)


def test_unchanged_code_passes():
    assert compare(BASE, BASE, strict=True).outcome == "PASS"


def test_a_device_that_waits_for_the_host_fails_the_whole():
    comparison = compare(BASE, side(BLUR, COPY, idle_ms=10))
    assert failing(comparison) == {WALL, SPAN}
    assert row_of(comparison, SPAN).explanation[0].startswith("waiting for the host takes 10.0 ms more")
    assert "waiting for the host 0 ns → 10.0 ms" in comparison.sections[0].notes[0]


def test_a_slower_start_fails_the_wall_time():
    assert failing(compare(BASE, side(BLUR, COPY, start_ms=20))) == {WALL}


def test_lost_overlap_fails_though_no_command_is_slower():
    comparison = compare(side(BLUR, COPY, overlap_ns=5_000_000), BASE)
    assert failing(comparison) == {WALL, SPAN}
    assert "how they overlap" in row_of(comparison, SPAN).explanation[-1]
    assert "overlap among those 5.00 ms → 0 ns" in comparison.sections[0].notes[0]


def test_more_launches_fail_and_are_explained():
    comparison = compare(BASE, side(("blur", 64, 150, 200), COPY))
    assert failing(comparison) == {WALL, SPAN, "blur/total", "blur/total [launches]"}
    assert "count (100 → 150)" in row_of(comparison, "blur/total").explanation[0]


def test_a_count_is_not_blamed_for_a_few_disturbed_launches():
    def runs(launches, disturbances):
        own = [tally("blur", 64, launches, 20_000 / launches) for _ in disturbances]
        return [
            result(execution(replace(t, extra_ns=1e7 * (f - 0.7))))
            for t, f in zip(own, disturbances, strict=True)
        ]

    comparison = compare(runs(100, NOISY), runs(200, [f + 0.2 for f in NOISY]))
    assert row_of(comparison, SPAN).change > 0.05 and not failing(comparison)


@pytest.mark.parametrize(
    "kernels",
    [
        (("blur", 64, 200, 40), COPY),
        (BLUR, ("copy", 64, 11, 500)),
        (BLUR, ("copy", 64, 10, 600)),
        (("blur", 64, 100, 100), ("copy", 64, 10, 1000)),
        (("blur", 64, 100, 250),),
        (("blur", 8, 100, 200), COPY),
        (("KER9052", 64, 100, 50), COPY),
    ],
    ids=["more but shorter", "one more", "a small part", "a faster whole", "fused", "reshaped", "renamed"],
)
def test_a_part_does_not_fail_a_whole_that_is_no_slower(kernels):
    assert compare(BASE, side(*kernels), **AS_THE_ACTION).outcome == "PASS"


def test_a_faster_wall_time_excuses_the_span():
    assert compare(BASE, side(BLUR, COPY, idle_ms=3, start_ms=1)).outcome == "PASS"


def test_an_earlier_first_command_is_no_slowdown():
    late = side(BLUR, COPY, start_ms=100)
    assert compare(late, side(BLUR, COPY, start_ms=10, idle_ms=90), **AS_THE_ACTION).outcome == "PASS"
    assert failing(compare(late, side(BLUR, COPY, start_ms=100, idle_ms=4))) == {SPAN}


def test_small_kernels_take_none_of_the_risk_from_the_whole():
    def interval(small_kernels):
        runs = [
            result(
                execution(
                    tally(*BLUR), *(tally(f"k{n}", 1, 1, f) for n in range(small_kernels)), idle_ms=40 * f
                )
            )
            for f in NOISY
        ]
        return row_of(compare(runs, runs), SPAN).high

    assert interval(200) < 1.1 * interval(2)


def test_a_part_that_the_configuration_names_is_gated():
    slower, more = side(BLUR, ("copy", 64, 10, 600)), side(("blur", 64, 101, 200), COPY)
    assert failing(compare(BASE, slower, config=naming("^copy/total"))) == {"copy/total"}
    assert failing(compare(BASE, more, config=naming(r"^blur/total \[", 0))) == {"blur/total [launches]"}
    exact = Config(counters=(CounterGate("launches", False, 0.0),))
    assert "blur/total [launches]" in failing(compare(BASE, more, config=exact))


def test_cold_builds_are_gated_once_named():
    old, young = (side(BLUR, findings={"cold": execution(build_ns=time)}) for time in (10**9, 2 * 10**9))
    assert compare(old, young).outcome == "PASS"
    assert failing(compare(old, young, config=naming("program-builds/cold"))) == {"program-builds/cold"}


def test_a_steady_part_confirms_what_a_noisy_whole_suggests():
    def runs(microseconds):
        return [result(execution(tally("blur", 64, 100, microseconds), idle_ms=40 * f * f)) for f in NOISY]

    comparison = compare(runs(200), runs(300))
    assert row_of(comparison, SPAN).verdict == "inconclusive" and "blur/total" in failing(comparison)


def test_work_that_moves_between_kernels_confirms_nothing():
    def runs(*kernels):
        return [result(execution(*(tally(*k) for k in kernels), idle_ms=10 * f * f)) for f in NOISY]

    comparison = compare(runs(BLUR, ("copy", 64, 100, 200)), runs(("blur", 64, 100, 430)))
    assert row_of(comparison, SPAN).change > 0.05 and not failing(comparison)


def test_a_noisy_part_leaves_nothing_undecided():
    runs = [result(execution(tally(*BLUR), tally("odd", 1, 1, 300 * factor))) for factor in NOISY]
    assert compare(runs, runs, **AS_THE_ACTION).outcome == "PASS"


def test_noise_is_no_suspicion_where_both_sides_ran_the_same_files():
    def outcome(context, **policy):
        old, young = (
            side(BLUR, factors=[k * f for f in NOISY], context=context, peak_bytes=1) for k in (1, 1.15)
        )
        return compare(old, young, **AS_THE_ACTION, **policy).outcome

    same = {"same_files_id": "1"}
    assert (outcome({}), outcome(same), outcome(same, times_all=True)) == ("FAIL", "PASS", "FAIL")
    assert failing(compare(side(BLUR, context=same), side(BLUR, idle_ms=20, context=same))) == {WALL, SPAN}


def test_a_slower_shape_or_a_slower_renamed_kernel_does_not_escape():
    comparison = compare(BASE, side(("blur", 8, 100, 300), COPY))
    assert failing(comparison) == {WALL, SPAN, "blur/total"}
    assert "work-group (64 → 8)" in row_of(comparison, "blur/total").explanation[0]
    assert failing(compare(BASE, side(("blur2", 64, 100, 300), COPY))) == {WALL, SPAN}


def test_an_edit_is_put_down_to_the_program_and_not_to_each_kernel():
    new = [result(execution(tally("blur", 64, 100, 300 * f, code="0the"), tally(*COPY))) for f in JITTER]
    assert row_of(compare(BASE, new), "blur/total").explanation[0].endswith("differs in its program")


def test_accepting_or_ignoring_a_kernel_excuses_just_its_own_share():
    accepted = (parse_acceptance("^blur/"),)
    slower = ("blur", 64, 200, 300), COPY
    assert compare(BASE, side(*slower), accepted=accepted).outcome == "PASS"
    assert failing(compare(BASE, side(*slower, idle_ms=10), accepted=accepted)) == {WALL, SPAN}
    assert not failing(compare(BASE, side(*slower), accepted=(parse_acceptance("^whole-run/"),)))
    more = side(BLUR, COPY, ("extra", 64, 1, 9000))
    assert failing(compare(BASE, more)) and not failing(
        compare(BASE, more, config=Config(ignore=(re.compile("^extra/"),)))
    )


def timed_loop(kernel_us, host_us=0, **findings):
    """It runs for a second, and reads 1,000 bytes at each step."""
    runs = []
    for f in JITTER:
        steps = int(1e6 / (f * (kernel_us + host_us)))
        loop = tally("step", 64, steps, kernel_us * f)
        runs.append(execution(loop, idle_ms=steps * host_us * f / 1000, moved_bytes=1000 * steps))
    return [result(run, **findings) for run in runs]


def test_a_loop_of_fixed_time_is_judged_by_the_launch():
    faster = compare(timed_loop(1000), timed_loop(100, reads="differ"), **AS_THE_ACTION)
    assert (faster.outcome, row_of(faster, SPAN).verdict) == ("PASS", "faster")
    assert SPAN in failing(compare(timed_loop(1000), timed_loop(1300)))
    assert failing(compare(timed_loop(1000), timed_loop(1000, host_us=300))) == {WALL, SPAN}


def stepping(counts, microseconds=200):
    return [
        result(execution(tally("step", 64, n, microseconds * f)))
        for n, f in zip(counts, JITTER, strict=False)
    ]


def test_a_random_number_of_steps_is_neither_an_alarm_nor_a_cover():
    few, many, mixed = (20, 45, 25, 30, 22, 28), (50, 40, 59, 33, 55, 48), (50, 21, 59, 33, 27, 48)
    assert compare(stepping(few), stepping(mixed), **AS_THE_ACTION).exit_status == 0
    assert SPAN in failing(compare(stepping(many), stepping(few, 260)))


def test_a_random_number_of_steps_that_has_grown_is_no_pass():
    few, more = (20, 45, 25, 30, 22, 28), (44, 90, 60, 75, 52, 66)
    assert compare(stepping(few), stepping(more), **AS_THE_ACTION).outcome == "FAIL"
    assert compare(stepping(more), stepping(few), **AS_THE_ACTION).outcome == "PASS"


def test_a_solver_whose_count_only_wavers_is_judged_by_its_time():
    counts = 1000, 1002, 999, 1001, 1000, 998
    assert SPAN in failing(compare(stepping(counts), stepping([n + 300 for n in counts])))
    assert not failing(compare(stepping(counts), stepping([n - 400 for n in counts], 260)))


@pytest.mark.parametrize(
    ("figure", "more", "name"),
    [
        ("peak_bytes", 2_000_000, "peak_bytes"),
        ("held_bytes", 16, "unreleased_bytes"),
        ("moved_bytes", 100_000, "moved_bytes"),
        ("moved_bytes", 8, None),
        ("refused", Counter({"clEnqueueNDRangeKernel (-54)": 1}), "refused_calls"),
    ],
)
def test_exact_figures_are_gated_even_in_a_faster_whole(figure, more, name):
    figures = {"peak_bytes": 1_000_000, "moved_bytes": 4}
    comparison = compare(side(BLUR, COPY, **figures), side(BLUR, **figures | {figure: more}))
    assert failing(comparison) == ({f"{WALL} [{name}]"} if name else set())


@pytest.mark.parametrize(
    ("new", "doubt"),
    [
        (side(("blur", 64, 8, 200), COPY), "far less than BASE (18 launches in place of 110)"),
        (side(COPY), "far less"),
        (side(("blur", 64, 100, 100), COPY, findings={"reads": "differ"}), "results differ"),
        (
            side(("blur", 64, 100, 100), COPY, unmeasured=Counter(["clEnqueueX"])),
            "clEnqueueX was not measured",
        ),
    ],
)
def test_a_doubt_is_neither_a_pass_nor_a_gain(new, doubt):
    comparison = compare(BASE, new, **AS_THE_ACTION)
    assert comparison.outcome == "UNDECIDED" and doubt in comparison.conclusion
    assert "faster" not in {row.verdict for row in comparison.judgements}


def test_fewer_launches_are_a_gain_if_they_are_larger_or_were_checked():
    batched = [result(execution(tally("blur", 64, 10, 500 * f, size=40960), tally(*COPY))) for f in JITTER]
    checked = side(("blur", 64, 8, 200), COPY, findings={"check": Ending(0)})
    for new in (batched, checked):
        comparison = compare(BASE, new)
        assert (comparison.outcome, row_of(comparison, WALL).verdict) == ("PASS", "faster")


@pytest.mark.parametrize(
    ("base", "new", "finding"),
    [
        (["abc", "abc"], "abc", ""),
        (["abc", "abc"], "abcd", ""),
        (["abc", "abc"], "c", ""),
        (["abc", "abc"], "ab", "differ"),
        (["abc", "abc"], "axc", "differ"),
        (["a1", "a2"], "a3", ""),
        (["a1", "a2"], "b3", "differ"),
        (["1", "2"], "3", "vary"),
        ([""], "", "none"),
    ],
)
def test_only_reads_that_base_repeats_are_compared(base, new, finding):
    *old, young = (execution(reads=list(map(ord, reads))) for reads in (*base, new))
    assert compare_reads(old, young) == finding


def test_results_from_before_the_whole_was_timed_are_judged_by_their_sum():
    old = [replace(run, rows={n: row for n, row in run.rows.items() if not row.is_whole}) for run in BASE]
    old = [
        replace(
            run, rows={n: replace(row, part_of="") if "all-" in n else row for n, row in run.rows.items()}
        )
        for run in old
    ]
    assert compare(old, BASE).outcome == "PASS"
    assert failing(compare(old, side(("blur2", 64, 100, 300), COPY))) == {"all-commands/total"}


def test_one_of_several_commands_fails_by_itself():
    def runs(idle_ms):
        long, short = tally("blur", 64, 100, 9000), tally(*COPY)
        return [
            to_result(make_document({"": execution(long), "2": execution(short, idle_ms=idle_ms * f)}, {}))
            for f in JITTER
        ]

    assert failing(compare(runs(1), runs(5))) == {f"{WALL}/command:2", f"{SPAN}/command:2"}


def test_a_crash_fails_the_gate_though_it_saves_time():
    assert failing(compare(BASE, [result(execution(tally("blur", 64, 10, 200), status=-11))])) == {WALL}


def test_each_program_and_each_device_has_its_rows():
    other = GPU._replace(name="Other/CPU")
    run = result(
        execution(tally("k", 64, 1, 100), tally("k", 64, 1, 300, code="0the"), tally("k", 64, 1, 900, other))
    )
    assert run.context["device"] == "Other/CPU + Some GPU"
    assert {
        short_name(name): row.time_ns for name, row in run.rows.items() if name.startswith("k/total")
    } == {
        "k/total/device:Other-CPU": 900_000,
        "k/total/device:Some GPU/program:2": 300_000,
        "k/total/device:Some GPU": 100_000,
    }


def test_a_driver_whose_events_all_last_a_nanosecond_gives_no_pass():
    run = result(execution(tally("k", 64, 5, 0.001)))
    assert "no usable timestamps" in run.rows[f"{WALL}/manual_time"].message

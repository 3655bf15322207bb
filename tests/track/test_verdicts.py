import math
import re

import pytest
from track_samples import (
    JITTER,
    OWN,
    by_name,
    compare,
    entry,
    failed,
    repeated,
    run_of,
    side,
    skipped,
    verdicts,
)

from clbench_track.analysis.compare.comparison import compare_pools
from clbench_track.analysis.compare.judge import unmeasured
from clbench_track.analysis.compare.outcome import Comparison
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.pools import Pool
from clbench_track.base.config import Config
from clbench_track.base.errors import TrackError
from clbench_track.views.comparison import text


def notes(comparison):
    return " ".join([*comparison.notes, *(note for section in comparison.sections for note in section.notes)])


def test_each_verdict_worst_first():
    base = side({"same": 100, "slow": 100, "slower": 100, "fast": 100, "edge": 100, "gone": 100})
    new = side({"same": 101, "slow": 110, "slower": 125, "fast": 80, "edge": 104.9, "come": 100})
    result = compare(base, new)
    assert list(verdicts(result).items()) == [
        ("slower", "slower"),
        ("slow", "slower"),
        ("edge", "inconclusive"),
        ("gone", "missing"),
        ("fast", "faster"),
        ("same", "same"),
        ("come", "added"),
    ]
    worst = result.judgements[0]
    assert worst.change == pytest.approx(0.25) == worst.new_ns / worst.base_ns - 1
    assert 0.24 < worst.low < 0.25 < worst.high < 0.26
    assert result.geomean_change == pytest.approx((1.01 * 1.1 * 1.25 * 0.8 * 1.049) ** 0.2 - 1)
    assert result.exit_status == 1


def scattered(names):
    return [run_of([entry(name, math.exp(log)) for name in names]) for log in (0, 0.1, 0.2, 0.3, 0.4, 0.5)]


# The 0.99 and 0.995 quantiles of Student's t with ten degrees of freedom.
@pytest.mark.parametrize(("interleaved", "quantile"), [(True, 2.7638), (False, 3.1693)])
def test_a_lone_row_has_students_interval(interleaved, quantile):
    row = compare(scattered("a"), scattered("a"), interleaved=interleaved).judgements[0]
    assert math.log1p(row.high) == pytest.approx(quantile * math.sqrt(0.035 * 2 / 6), rel=1e-4)


def test_only_rows_that_could_raise_an_alarm_widen_the_intervals():
    runs = scattered("abcdefghij")
    few = Config(ignore=(re.compile("[b-j]"),))
    out_of_reach = Config(thresholds=((re.compile("[b-j]"), 100.0),))
    every, *others = (by_name(compare(runs, runs, config=c))["a"].high for c in (Config(), few, out_of_reach))
    assert every > 1.3 * others[0] and others[0] == pytest.approx(others[1], rel=1e-3)


def timed(factors, **context):
    """One process for each factor, which multiplies the time of `a` alone."""
    return [
        run_of([entry("a", 100 * f * j, noise_percent=1), entry("b", 50 * j, noise_percent=1)], **context)
        for f, j in zip(factors, JITTER, strict=False)
    ]


@pytest.mark.parametrize(
    ("base", "new"),
    [
        ([1] * 6, [1.2 * 1.3] + [1.2] * 5),
        ([1] * 6, [6] + [2] * 5),
        ([1] * 6, [1.2] * 4 + [2, 5]),
        ([1] * 6, [1.2] * 5 + [1]),
        ([3] + [1] * 5, [1.2] * 6),
        ([0.1] + [1] * 5, [1.2] * 5 + [9]),
        ([1] * 4, [1.07] * 3 + [3]),
        ([1, 1, 4], [1.2] * 3),
        ([1, 1], [1.2, 1.6]),
    ],
)
def test_wild_processes_do_not_hide_a_slowdown(base, new):
    assert verdicts(compare(timed(base), timed(new)))["a"] == "slower"


def test_one_wild_process_is_no_slowdown_and_is_mentioned():
    row = by_name(compare(timed([1] * 6), timed([1] * 5 + [3])))["a"]
    assert (row.verdict, row.change) == ("same", pytest.approx(row.new_ns / row.base_ns - 1))
    assert row.warnings == ("NEW: a process that took 300 µs was set aside",)


@pytest.mark.parametrize(("base", "new"), [([1] * 6, [1] * 4 + [2] * 2), ([1, 1, 1, 2], [2, 2, 2, 1])])
def test_a_benchmark_with_two_speeds_stays_undecided(base, new):
    assert verdicts(compare(timed(base), timed(new)))["a"] == "inconclusive"


def test_a_row_that_is_steadier_than_its_noise_suggests_is_believed():
    def runs(time):
        rows = [f"quiet{i}" for i in range(30)]
        facts = {"role": "kernel", "host_dependent": True, "noise_percent": 3}
        return [run_of([entry("a", time * j, **facts), *(entry(n, 9 * j) for n in rows)]) for j in JITTER]

    assert [verdicts(compare(runs(100), runs(time)))["a"] for time in (100, 107)] == ["same", "slower"]


def test_rounds_in_lock_step_are_paired_by_their_marks():
    def runs(factor, marks):
        times = (100, 170, 120, 210, 140, 90)
        return [run_of([entry("a", t * factor)], lock_step=m) for t, m in zip(times, marks, strict=True)]

    base = runs(1, "abcdef")
    assert verdicts(compare(base, runs(1.1, "abcdef")[::-1])) == {"a": "slower"}
    assert verdicts(compare(base, runs(1.1, "uvwxyz"))) == {"a": "inconclusive"}


@pytest.mark.parametrize("key", ["device_id", "host_name"])
@pytest.mark.parametrize(
    ("name", "time", "verdict"),
    [
        ("Dgemm/tiled", 101, "same"),
        ("Dgemm/tiled", 107, "slower"),
        ("LU/scalar/n:16/manual_time", 107, "slower"),
        ("LU/scalar/n:128/manual_time", 124, "inconclusive"),
        ("Pipeline/serial/pinned", 250, "inconclusive"),
        ("Pipeline/serial/pinned", 300, "slower"),
    ],
)
def test_what_differs_between_hosts_is_allowed_for(key, name, time, verdict):
    result = compare(side({name: 100}, **OWN, **{key: "1"}), side({name: time}, **OWN, **{key: "2"}))
    assert verdicts(result) == {name: verdict} and "different cards or hosts" in notes(result)


@pytest.mark.parametrize(("ceiling", "verdict"), [(100, "slower"), (140, "inconclusive")])
def test_the_transfer_ceilings_show_how_far_two_hosts_differ(ceiling, verdict):
    base = side({"Pipeline/a": 100, "Peak/upload/pinned": 100}, device_id="1", **OWN)
    new = side({"Pipeline/a": 160, "Peak/upload/pinned": ceiling}, device_id="2", **OWN)
    assert verdicts(compare(base, new))["Pipeline/a"] == verdict


@pytest.mark.parametrize(("peak", "verdict"), [(15, "slower"), (85, "inconclusive")])
@pytest.mark.parametrize(("runs", "card", "factor"), [(6, "2", 1.18), (1, "1", 1.09)])
def test_a_long_row_near_its_ceiling_depends_on_the_power_limit(peak, verdict, runs, card, factor):
    def measured(time, card):
        figures = {"GFLOPS": 5, "peak_percent": peak, "noise_percent": 0.2}
        return [run_of([entry("a", time * j, "ms", **figures)], device_id=card) for j in JITTER[:runs]]

    assert verdicts(compare(measured(10, "1"), measured(10 * factor, card))) == {"a": verdict}


def test_settled_verdicts_stand_unless_the_benchmark_has_since_failed():
    policy = Policy(strict=True)
    base, new = (Pool(tuple(side({"a": time, "b": 1})), "") for time in (100, 200))
    settled = {name: unmeasured(name, "identical", policy) for name in ("a", "absent")}
    section = compare_pools(base, new, policy, settled)
    assert verdicts(section) == {"a": "same", "absent": "same", "b": "same"}
    assert Comparison((section,), policy).outcome == "PASS"
    assert verdicts(compare_pools(base, Pool((run_of([failed("a")]),), ""), policy, settled))["a"] == "failed"


@pytest.mark.parametrize("rows", [1, 2000])
@pytest.mark.parametrize(("time", "verdict"), [(108, "inconclusive"), (150, "slower")])
def test_a_single_sample_shows_only_large_changes(rows, time, verdict):
    base, new = ([run_of([entry(f"a{i}", t) for i in range(rows)])] for t in (100, time))
    result = compare(base, new)
    assert set(verdicts(result).values()) == {verdict}
    assert "no significance test" in notes(result)


def test_repetitions_in_one_process_do_not_count_as_processes():
    base, new = ([run_of(repeated("a", time) * 100)] for time in (100, 102))
    result = compare(base, new, threshold=0.01)
    assert verdicts(result) == {"a": "inconclusive"}
    assert "assumed drift" in notes(result)


@pytest.mark.parametrize(("noise", "verdict"), [(0.5, "slower"), (30, "inconclusive")])
def test_the_noise_counter_serves_a_single_repetition(noise, verdict):
    base, new = ([run_of([entry("a", time, noise_percent=noise)])] for time in (100, 112))
    assert verdicts(compare(base, new)) == {"a": verdict}


@pytest.mark.parametrize(("base_runs", "new_runs"), [(2, 1), (2, 2), (1, 6), (3, 3)])
def test_a_second_run_never_hides_what_one_would_show(base_runs, new_runs):
    names = [f"a{i}" for i in range(200)]
    base, new = side(dict.fromkeys(names, 100))[:base_runs], side(dict.fromkeys(names, 150))[:new_runs]
    assert set(verdicts(compare(base, new)).values()) == {"slower"}


@pytest.mark.parametrize(
    ("time", "interleaved", "verdict"),
    [(20, False, "inconclusive"), (20, True, "slower"), (200, False, "slower")],
)
def test_a_shift_in_launch_overhead_between_recordings_is_allowed_for(time, interleaved, verdict):
    base, new = side({"a/manual_time": time}), side({"a/manual_time": time * 1.015})
    assert compare(base, new, threshold=0.01, interleaved=interleaved).judgements[0].verdict == verdict


@pytest.mark.parametrize(
    ("name", "scale", "verdict"),
    [
        ("LU/blocked/n:8", 1.1, "slower"),
        ("LU/blocked_e2e/n:8", 1.1, "inconclusive"),
        ("Pipeline/queues/pageable/n:8", 1.1, "inconclusive"),
        ("Pipeline/queues/pageable/n:8", 2, "slower"),
    ],
)
def test_one_run_of_a_transfer_may_be_steady_and_still_drift(name, scale, verdict):
    base, new = ([run_of([entry(name, time, noise_percent=1)], **OWN)] for time in (1000, 1000 * scale))
    assert verdicts(compare(base, new)) == {name: verdict}


def test_an_inconclusive_row_says_what_to_run_and_that_settles_it():
    def runs(scale, count):
        times = [scale * (95, 105)[i % 2] for i in range(count)]
        return [run_of([entry("it's", time), entry("b")], clbench_format="1") for time in times]

    result = compare(runs(1, 4), runs(1.08, 4))
    needed = by_name(result)["it's"].runs_needed
    assert f"""clbench-track record --runs={needed} '--benchmark_filter=^(it'"'"'s)$'""" in notes(result)
    assert verdicts(compare(runs(1, needed), runs(1.08, needed)))["it's"] == "slower"


@pytest.mark.parametrize(
    ("old", "new", "verdict", "status"),
    [
        ([entry("x")], [failed("x")], "failed", 1),
        ([entry("x")], [skipped("x")], "failed", 1),
        ([failed("x")], [failed("x")], "failed", 1),
        ([], [failed("x")], "failed", 1),
        ([failed("x")], [entry("x")], "skipped", 0),
        ([skipped("x")], [entry("x")], "skipped", 0),
        ([skipped("x")], [skipped("x")], "skipped", 0),
        ([entry("x", 0)], [entry("x", 0)], "same", 0),
        ([entry("x", 0)], [entry("x", 5)], "inconclusive", 0),
        ([entry("x", 5)], [entry("x", 0)], "inconclusive", 0),
        ([entry("x", 5)], [entry("x", math.nan)], "inconclusive", 0),
    ],
)
def test_rows_with_no_ratio_stay_out_of_the_geomean(old, new, verdict, status):
    result = compare([run_of([*old, entry("ok", 100)])], [run_of([*new, entry("ok", 104)])])
    assert (verdicts(result)["x"], by_name(result)["x"].change, result.exit_status) == (verdict, None, status)
    assert result.geomean_change == pytest.approx(0.04)


def test_a_failure_in_one_process_of_many_fails_the_gate():
    assert verdicts(compare(side({"a": 100}), [*side({"a": 50}), run_of([failed("a")])])) == {"a": "failed"}


def test_the_times_of_ceilings_report_drift_and_never_fail():
    new = side({"Peak/copy": 200, "a": 100}, **OWN)
    result = compare(side({"Peak/copy": 100, "Peak/launch": 5, "a": 100}, **OWN), new)
    assert (verdicts(result)["Peak/copy"], result.exit_status) == ("slower", 0)
    assert "the machine has drifted (Peak/copy +100.0%)" in notes(result)


def test_other_devices_are_shown_but_not_gated():
    base = side({"a": 100, "half": 1}, device="A")
    new = [*side({"a": 300}, device="B"), run_of([skipped("half")], device="B")]
    result = compare(base, new)
    assert (verdicts(result), result.exit_status) == ({"a": "slower", "half": "skipped"}, 0)
    assert "the devices differ (A and B)" in notes(result)
    assert compare(base, new, strict=True).exit_status == 3
    assert compare(base, [run_of([failed("a")], device="B")]).exit_status == 1


@pytest.mark.parametrize(
    ("new", "status"),
    [({"a": 100, "b": 100, "c": 1}, 0), ({"a": 100}, 3), ({"a": 104.9, "b": 100}, 3), ({"a": 200}, 1)],
)
def test_strict(new, status):
    assert compare(side({"a": 100, "b": 100}), side(new), strict=True).exit_status == status


def test_what_differs_is_named_beside_the_right_rows():
    def runs(digest, **settings):
        rows = [entry(f"T/{name}", kernels=f"t/{name}.cl") for name in ("tiled", "naive", "clblast")]
        return [run_of(rows, **{"kernel.t/tiled.cl": digest, "kernel.t/naive.cl": "0"}, **OWN, **settings)]

    rows = by_name(compare(runs("1", clblast_params="MWG=32"), runs("2", clblast_params="MWG=64")))
    assert rows["T/tiled"].differences == ("kernel source (t/tiled.cl)",)
    assert rows["T/naive"].differences == ()
    assert rows["T/clblast"].differences == ("CLBlast parameters (MWG=32 → MWG=64)",)

    rows = by_name(
        compare(runs("1", driver="5", cache="cold"), runs("1", driver="6", cache="warm", build_options="-w"))
    )
    assert rows["T/naive"].differences == (
        "driver (5 → 6)",
        "cache mode (cold → warm)",
        "build options (none → -w)",
    )


def test_cards_of_one_model_pool_and_match():
    base = side({"a": 100}, device="A", device_id="1") + side({"a": 100}, device="A", device_id="2")
    result = compare(base, side({"a": 120}, device="A", device_id="3"))
    assert (result.sections[0].base.runs, result.exit_status) == (12, 1)


def test_each_device_meets_its_own_model():
    base = side({"a": 1}, device="A") + side({"a": 50}, device="B") + side({"a": 9}, device="C")
    new = side({"a": 50}, device="B") + side({"a": 1}, device="A")
    result = compare(base, new)
    assert [(s.new.device, s.judgements[0].verdict) for s in result.sections] == [
        ("A", "same"),
        ("B", "same"),
    ]
    assert "Only BASE has results for C" in notes(result)
    assert (result.exit_status, compare(base, new, strict=True).exit_status) == (0, 3)


@pytest.mark.parametrize("key", ["cache", "build_options", "driver", "clblast_params", "kernel.a.cl"])
def test_runs_that_disagree_are_never_pooled(key):
    with pytest.raises(TrackError, match="BASE mixes results that cannot be pooled"):
        compare([*side({"a": 1}, **OWN, **{key: "x"}), *side({"a": 1}, **OWN, **{key: "y"})], side({"a": 1}))


def test_cold_meets_cold_and_warm_meets_warm():
    runs = side({"a": 100}, cache="cold") + side({"a": 10}, cache="warm")
    assert [row.verdict for row in compare(runs, runs[::-1]).judgements] == ["same", "same"]


def test_vendor_figures_and_copies_of_a_run_add_no_evidence():
    copies = [run_of([entry("a")], run_id="7") for _ in range(6)]
    assert compare(copies + side({"a": 1}, source="vendor"), side({"a": 100})).sections[0].base.runs == 1


def test_devices_that_do_different_work_are_compared_at_equal_work():
    def device(name, time, rate):
        return [run_of([entry("a", time, GFLOPS=rate, wall_ns=1)], device=name)]

    result = compare(device("small", 100, 10), device("large", 200, 40))
    row = by_name(result)["a"]
    assert (row.change, result.geomean_change) == pytest.approx((-0.75, -0.75))
    assert (row.base_ns, row.new_ns) == (100_000, 200_000)
    assert "8 times as much" in row.differences[-1]


def rated(time, **more):
    """Six processes. A value that is a function gets the process's time in seconds."""
    return [
        run_of(
            [entry("a", time * j, **{k: v(time * j * 1e-6) if callable(v) else v for k, v in more.items()})]
        )
        for j in JITTER
    ]


@pytest.mark.parametrize(
    "counted",
    [
        lambda work: {"role": "kernel", "bytes": work, "headline": "GB/s", "GB/s": lambda s: work / s / 1e9},
        lambda work: {"GB/s": lambda s: work / s / 1e9, "wall_ns": 1},
        lambda work: {"items_per_second": lambda s: work / s},
        lambda work: {"GFLOPS": lambda s: work / s / 1e9},
    ],
    ids=["stated", "released", "foreign", "foreign counter"],
)
@pytest.mark.parametrize(
    ("time", "work", "verdict", "change"),
    [(37.5, 1 / 8, "slower", 2), (50, 1.5, "faster", -2 / 3), (200, 4, "inconclusive", -0.5)],
)
def test_where_the_work_differs_the_rate_is_judged(counted, time, work, verdict, change):
    base, new = rated(100, iterations=9, **counted(8000)), rated(time, iterations=9, **counted(8000 * work))
    row = compare(base, new).judgements[0]
    assert (row.verdict, row.change, row.work_ratio) == (verdict, pytest.approx(change), pytest.approx(work))


def test_a_rate_that_does_not_measure_work_excuses_no_time():
    def counted_once(time, iterations):
        return rated(time, iterations=iterations, GFLOPS=lambda seconds: 1 / (seconds * iterations))

    assert verdicts(compare(counted_once(100, 900), counted_once(200, 100))) == {"a": "slower"}
    assert verdicts(compare(rated(100, items_per_second=1e9), rated(200, items_per_second=1e9))) == {
        "a": "slower"
    }


def test_the_same_kernels_do_the_same_work():
    def runs(time, rate):
        rows = ([entry("a", time * j, GFLOPS=rate, wall_ns=1, kernels="a.cl")] for j in JITTER)
        return [run_of(own, **{"kernel.a.cl": "1"}) for own in rows]

    assert verdicts(compare(runs(100, 50), runs(110, 50.01))) == {"a": "slower"}


def test_a_transfer_timed_once_a_process_is_not_taken_for_steady():
    def verdict(iterations):
        def runs(times):
            keys = {"role": "kernel", "host_dependent": True, "iterations": iterations}
            steady = [entry(f"S{i}/manual_time", 1000, role="kernel") for i in range(20)]
            return [run_of([*steady, entry("T/manual_time", time, **keys)]) for time in times]

        return verdicts(compare(runs([1000, 1010, 990]), runs([1080, 1090, 1070])))["T/manual_time"]

    assert (verdict(50), verdict(1)) == ("slower", "inconclusive")


def test_a_row_that_new_judges_too_long_is_undecided_and_not_failed():
    def verdict(**more):
        new = run_of([entry("a", 0, skipped=True, skip_message="over a second", **more)])
        return compare(side({"a": 100}), [new]).judgements[0]

    assert verdict().verdict == "failed"
    assert verdict(too_long=True).verdict == "inconclusive"
    assert verdict(too_long=True).reason == "ran in BASE, and NEW judged it too long: over a second"


@pytest.mark.parametrize(("rate", "shown"), [(2e6, "2.00 M pixels/s"), (20, "20.0 pixels/s")])
def test_items_go_by_their_name(rate, shown):
    runs = [run_of([entry("a", role="kernel", items_per_second=rate, item_name="pixels")])]
    assert shown in text.render(compare(runs, runs))

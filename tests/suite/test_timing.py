"""What a row's figures mean. The shim sets the device's clock wherever an exact figure is expected."""

import os
import subprocess

import pytest
import support

PAUSE_NS = 5e6  # of Pause/short
SMALL_FLUSH = "--flush-size=1M"


def launches(calls):
    return [call.removeprefix("launch ") for call in calls if call.startswith("launch ")]


def test_time_is_the_median_and_the_rate_is_work_over_it(probes):
    result = probes.measure("Copy|Twice", "--iterations=5", SHIM_DURATIONS="1000,2000,4000,5000,90000")
    for row in result.rows:
        assert (row["iterations"], row["time_unit"]) == (5, "ns")
        assert row["real_time"] == pytest.approx(4000)
        assert row["noise_percent"] == pytest.approx(75)
        assert row["wall_ns"] > 0
    assert result.row("Copy")["GB/s"] == pytest.approx(8000 / 4000)
    assert result.row("Twice")["GFLOPS"] == pytest.approx(1000 / 4000)


def test_the_unit_changes_the_time_and_not_the_rate(probes):
    row = probes.measure("Copy", "--benchmark_time_unit=us", SHIM_DURATIONS=500).row()
    assert (row["time_unit"], row["real_time"], row["GB/s"]) == ("us", pytest.approx(0.5), pytest.approx(16))


def test_a_ceiling_is_measured_under_any_filter(probes):
    result = probes.measure("Claim/half", SHIM_DURATIONS=500)
    assert float(result.context["ceiling.probe"]) == pytest.approx(2000)
    assert result.row()["peak_percent"] == pytest.approx(50)
    assert "warning" not in result.row()


def test_a_rate_far_past_a_ceiling_warns_only_where_it_binds(probes):
    def row(*flags):
        return probes.measure("Claim/tenfold", *flags, SHIM_DURATIONS=500).row()

    assert "10.0 times the measured ceiling" in row("--cache=cold", SMALL_FLUSH)["warning"]
    assert (
        "times the measured ceiling" in row("--cache=warm", SMALL_FLUSH)["warning"]
    )  # too large to be cached
    assert "warning" not in row("--cache=warm", "--flush-size=16M")


def test_a_failed_ceiling_is_an_error_and_leaves_no_percentage(probes):
    flags = (probes.mutate("i < n", "i < n - 1"), "--benchmark_format=json", *support.QUICK)
    done = probes.run("Claim/half", *flags, status=1)
    assert "no probe ceiling, because Claim/ceiling failed" in done.stderr
    assert "ceiling.probe" not in support.Result.parse(done.stdout).context


def test_the_delay_hides_the_hosts_gaps(probes):
    rows = probes.measure("Pause/short", "--iterations=1", "--benchmark_repetitions=30").rows[:30]
    best = min(rows, key=lambda row: row["real_time"])  # a busy machine can only lengthen a run
    assert best["wall_ns"] > PAUSE_NS
    assert best["real_time"] < PAUSE_NS / 10
    assert "warning" not in best


def test_a_gap_past_the_delay_warns_unless_it_is_meant(probes):
    result = probes.measure("Pause/(long|library|meant)", "--iterations=3")
    assert result.row("long")["warning"].startswith("host-bound")
    assert result.row("library")["warning"].startswith("host-bound")
    assert "warning" not in result.row("meant")


def test_a_cold_run_is_flushed_ahead_of_its_delay(probes):
    order = launches(probes.calls("Copy", "--iterations=3", SMALL_FLUSH))
    assert order[-6:] == ["evict", "delay", "copy"] * 2


@pytest.mark.parametrize(("name", "cache"), [("Copy", "warm"), ("Twice", "cold")])
def test_only_cold_bandwidth_runs_are_flushed(probes, name, cache):
    order = launches(probes.calls(name, "--iterations=2", f"--cache={cache}"))
    assert order[-2:] == ["delay", name.lower()]
    assert "evict" not in order


def test_flush_size_sets_the_buffer(probes):
    assert f"buffer {3 << 20}" in probes.calls("Copy", "--iterations=1", "--flush_size=3M")


def test_a_program_is_compiled_once(probes):
    flags = ("--size=5,6,7", "--benchmark_repetitions=2", "--benchmark_enable_random_interleaving")
    assert probes.calls("Copy", *flags, *support.QUICK).count("compile probe/copy.cl") == 1


@pytest.mark.parametrize(
    ("flag", "runs"),
    [
        ("--iterations=7", 7),
        ("--benchmark_min_time=9x", 9),
        ("--benchmark_min_time=0.0000055", 11),
        ("--benchmark_min_time=0.0000055s", 11),
        ("--benchmark_dry_run", 1),
    ],
)
def test_flags_set_the_number_of_runs_and_leave_the_name(probes, flag, runs):
    flags = (flag, "--budget=1000", "--cache=warm", "--benchmark_format=json")
    row = support.Result.parse(probes.run("Copy", *flags, SHIM_DURATIONS=501).stdout).row()
    assert (row["name"], row["iterations"]) == ("Copy/n:1000/manual_time", runs)


def test_the_budget_bounds_a_row(probes):
    flags = ("--benchmark_min_time=1000", "--budget=0.05", "--cache=warm", "--benchmark_format=json")
    row = support.Result.parse(probes.run("Pause/short", *flags).stdout).row()
    assert 1 <= row["iterations"] <= 0.05e9 / PAUSE_NS


def test_a_warm_up_time_adds_untimed_runs(probes):
    def runs(*flags):
        return launches(probes.calls("Copy", *support.QUICK, *flags)).count("copy")

    assert runs("--benchmark_min_warmup_time=1") > runs()


def test_a_warm_up_time_reaches_the_ceilings_too(probes):
    def runs_of_the_ceiling(seconds):
        flags = (f"--benchmark_min_warmup_time={seconds}", SMALL_FLUSH, *support.QUICK)
        return launches(probes.calls("Claim/half", *flags)).count("evict")  # only the ceiling is cold

    assert runs_of_the_ceiling(1.5) > runs_of_the_ceiling(0)


def test_a_default_case_that_its_ceiling_says_is_long_is_skipped(probes):
    def row(*flags):
        return probes.measure("Long", *flags, SHIM_DURATIONS=1000).row()

    for skipped in row(), row("--no-ceilings"):
        assert skipped["too_long"] and "at the probe ceiling, one run takes 1.1" in skipped["skip_message"]
    assert row("--full")["iterations"] == row("--size=5")["iterations"] == 2
    assert "skipped" not in probes.measure("Long", SHIM_DURATIONS=900).row()


def test_a_smaller_rows_rate_spares_the_ceiling_that_would_admit_a_large_one(probes):
    def ceiling_ran(name_filter):
        calls = probes.calls(name_filter, "--no-ceilings", SMALL_FLUSH, *support.QUICK, SHIM_DURATIONS=1000)
        return "evict" in launches(calls)  # only the ceiling is cold

    assert ceiling_ran("Growing/n:2") and not ceiling_ran("Growing")
    rows = probes.measure("Growing/n:1|Long", "--no-ceilings", SHIM_DURATIONS=1000).rows
    assert ["too_long" in row for row in rows] == [False, True]


def test_ceilings_can_be_left_out(probes):
    result = probes.measure("Claim/half", "--no-ceilings")
    assert "peak_percent" not in result.row()
    assert "ceiling.probe" not in result.context


def test_a_quiet_row_gets_fewer_runs_than_a_noisy_one(probes):
    def runs(durations):
        flags = ("--budget=100", "--cache=warm", "--benchmark_format=json")
        return support.Result.parse(probes.run("Copy", *flags, SHIM_DURATIONS=durations).stdout).row()

    assert [runs(durations)["iterations"] for durations in ("500", "100,500,900")] == [30, 400]


def peak_memory(clbench, name_filter, *flags):
    command = [clbench, f"--benchmark_filter={name_filter}", "--iterations=1", "--device=cpu", *flags]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=support.environment()) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss * 1024


def test_memory_does_not_grow_with_the_number_of_rows(clbench):
    def peak(sizes):
        flags = ("--cache=warm", "--no-ceilings", f"--size={','.join(map(str, sizes))}")
        return peak_memory(clbench, "Transpose/cpu/", *flags)

    peak([1100])  # compiling takes memory too
    assert peak(range(1000, 1100)) < peak([1100]) + (64 << 20)


def test_host_memory_stays_within_three_times_the_case(clbench):
    case_bytes = 2 * 4 * 8192**2
    assert case_bytes < peak_memory(clbench, "Transpose/(tiled|vector)/float", "--size=8192") < 3 * case_bytes


@pytest.mark.parametrize(
    ("flags", "recorded"),
    [("", "true"), ("--no-settle", ""), ("--no-settle --settle", "true"), ("--settle --no-settle", "")],
)
def test_settling_is_the_default_and_the_last_flag_counts(probes, flags, recorded):
    assert probes.describe("Twice", *flags.split()).context["timing.settle"] == recorded

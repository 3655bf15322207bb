"""Benchmarks that a program registers with Google Benchmark's own macros: tests/harness/macros.cpp."""

import pytest
import support

BRIEF = "--benchmark_min_time=0.001"
LINEAR = "Linear (a+b)"


@pytest.fixture
def macros(probes):
    probes.program = probes.program.with_name("macros")
    return probes


def test_one_list_and_one_filter(macros):
    names = support.list_names(macros.program, "--benchmark_filter=-Peak/([^l]|l.[^u])|ing$")
    assert names == [
        "Loaded/sizes/10",
        "Loaded/sizes/20",
        "Loaded/fixed/5/iterations:7/repeats:2",
        "Loaded/refused/1",
        f"{LINEAR}/1000",
        f"{LINEAR}/4000",
        "Threaded/iterations:50/threads:2",
        "Peak/launch",
    ]


def test_an_ordinary_benchmark_keeps_the_librarys_counts_and_keys(macros):
    result = macros.measure("Linear|Threaded|Peak/launch", BRIEF)
    short, long = result.row("/1000"), result.row("/4000")
    assert (short["real_time"], short["bytes"]) == (pytest.approx(1000), 3)
    assert 1000 <= short["iterations"] < 2000 and 250 <= long["iterations"] < 1001
    assert not {"family", "work_id", "verified"} & short.keys()
    fit = result.row("BigO")
    assert (fit["big_o"], fit["real_coefficient"]) == ("N", pytest.approx(1))
    assert "rms" in result.row("RMS")
    assert (result.row("Threaded")["threads"], result.row("Threaded")["iterations"]) == (2, 100)
    assert result.row("Peak/launch")["iterations"] == 2
    assert len({row["family_index"] for row in result.rows}) == 3


def test_the_librarys_flags_reach_both_kinds(macros):
    flags = (
        BRIEF,
        "--benchmark_min_warmup_time=0.001",
        "--benchmark_repetitions=3",
        "--benchmark_enable_random_interleaving=true",
        "--benchmark_report_aggregates_only=true",
        "--benchmark_time_unit=us",
    )
    result = macros.measure("Linear.*/1000|sizes/10|Peak/launch", *flags, SHIM_DURATIONS=1000)
    assert len(result.rows) == 3 * 4 + 2  # with Linear's fit
    medians = [row for row in result.rows if row["aggregate_name"] == "median"]
    assert [(row["real_time"], row["time_unit"]) for row in medians] == [(pytest.approx(1), "us")] * 3
    assert macros.measure("Linear.*/1000", "--benchmark_dry_run").row()["iterations"] == 1


def test_a_count_as_the_minimum_time_works_or_is_refused_by_name(macros):
    done = macros.run("Linear.*/1000", "--benchmark_min_time=9x", "--benchmark_format=json", status=None)
    if done.returncode == 0:
        assert support.Result.parse(done.stdout).row()["iterations"] == 9
    else:
        assert (done.returncode, "--benchmark_min_time=9x needs" in done.stderr) == (2, True)


def test_a_fixture_is_set_up_around_its_case_in_every_mode(macros):
    measured = macros.measure("sizes|refused")
    assert [row.get("items") for row in measured.rows] == [10, 20, None]
    assert measured.rows[1]["axes"] == {"arg0": 20, "type": "float"}
    assert measured.row("refused")["skip_message"] == "not today"
    described = macros.describe("sizes|refused")
    assert [row.get("work_id") for row in described.rows] == [row.get("work_id") for row in measured.rows]
    done = macros.check("Loaded|Threaded")
    assert (done.passed, done.skipped) == (3, 2)
    assert macros.check("sizes", macros.mutate("i < n", "i < n && i < 15"), status=1).failed == 1


def test_a_fixtures_registration_sets_its_runs_repetitions_and_unit(macros):
    rows = macros.measure("fixed", SHIM_DURATIONS=500).rows
    assert [(row["iterations"], row["real_time"], row["time_unit"]) for row in rows[:2]] == [
        (7, 0.5, "us")
    ] * 2
    assert (rows[3]["aggregate_name"], rows[3]["axes"]) == ("median", {"arg0": 5})


def test_an_ordinary_failure_is_a_failed_row(macros):
    assert macros.measure("Failing", status=1).row()["error_message"] == "no data"


def test_an_exception_keeps_the_finished_rows(macros):
    done = macros.run("Threaded|Throwing", "--benchmark_format=json", status=1)
    assert done.stderr == "macros: thrown by the benchmark\n"
    assert support.Result.parse(done.stdout).names == ["Threaded/iterations:50/threads:2"]


def test_ordinary_benchmarks_need_no_device(macros, tmp_path):
    env = {"OCL_ICD_VENDORS": f"{tmp_path}/", "OCL_ICD_FILENAMES": None}
    assert "device" not in support.measure(macros.program, "Threaded", env=env).context
    assert (
        "no OpenCL device"
        in support.run(macros.program, "--benchmark_filter=sizes", env=env, status=2).stderr
    )

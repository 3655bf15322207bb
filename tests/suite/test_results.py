"""The result file, the console, and Google Benchmark's repetitions."""

import csv
import io
import os
import pty
import re
import subprocess
import sys

import pytest
import support

MIXED = "Copy|Twice|Refuse"
THRICE = "--benchmark_repetitions=3"
AGGREGATES = ["mean", "median", "stddev", "cv"]


def test_the_context_describes_the_run(probes):
    first, second = (
        probes.measure("Copy", "--label=a b", "--benchmark_context=who=me").context for _ in "12"
    )
    expected = {"clbench_format": "1", "label": "a b", "cache": "warm", "verified": "true", "who": "me"}
    assert expected.items() <= first.items()
    filled = (
        "device",
        "device_id",
        "platform",
        "driver",
        "commit",
        "version.benchmark",
        "kernel.probe/copy.cl",
    )
    assert all(first[key] and first[key] == second[key] for key in filled)
    assert first["run_id"] != second["run_id"]


def test_a_kernels_hash_follows_its_source(probes):
    before = probes.measure("Copy").context
    after = probes.measure("Copy", probes.mutate("i < n", "n > i")).context
    assert [key for key in before if key.startswith("kernel.") and before[key] != after[key]] == [
        "kernel.probe/copy.cl"
    ]


def test_an_unsupported_row_is_skipped_and_is_no_error(probes):
    row = probes.measure("Refuse").row()
    assert (row["skipped"], row["skip_message"]) == (True, 'needs a "quantum", unit')
    assert "error_occurred" not in row


def test_json_is_strict_with_a_constant_counter_and_an_unruly_label(probes):
    label = os.fsdecode(b'"\\\x01\xff\xc3\xa9')
    result = probes.measure("Copy", THRICE, f"--label={label}", SHIM_DURATIONS=500)
    assert result.row("_mean")["noise_percent"] == 0
    assert result.row("_cv").get("noise_percent", 0) == 0  # 0/0, which older libraries write as NaN
    assert result.context["label"] == '"\\\x01\ufffdé'


def test_repetitions_share_one_count_of_runs(probes):
    flags = (THRICE, "--budget=0.02", "--cache=warm", "--benchmark_format=json")
    rows = support.Result.parse(probes.run("Copy", *flags).stdout).rows
    assert [row.get("aggregate_name", row.get("repetition_index")) for row in rows] == [0, 1, 2, *AGGREGATES]
    assert len({row["iterations"] for row in rows[:3]}) == 1
    assert rows[4]["real_time"] == pytest.approx(sorted(row["real_time"] for row in rows[:3])[1])


def test_interleaving_shuffles_and_loses_nothing(probes, tmp_path):
    out = tmp_path / "out.json"
    flags = ("--benchmark_repetitions=20", "--benchmark_enable_random_interleaving", f"--benchmark_out={out}")
    calls = probes.calls(MIXED, *flags, *support.QUICK)
    order = " ".join(call for call in calls if call in ("launch copy", "launch twice"))
    assert order.count("copy launch twice") > 1
    result = support.Result.parse(out.read_text())
    assert [result.names.count(name) for name in ("Copy/n:1000", "Twice", "Refuse")] == [20] * 3
    assert all(row["label"] == "tile 4" for row in result.rows if row["run_name"].startswith("Twice"))


def test_repetitions_may_fail_part_way(probes):
    result = probes.measure("wear_out|Last", "--iterations=15", "--benchmark_repetitions=4", status=1)
    worn = [row for row in result.rows if row["name"].startswith("Fault")]
    assert [row.get("error_message") for row in worn[:4]] == [None, None, "worn out", "worn out"]
    assert ["GB/s" in row for row in worn] == [True, True] + [False] * (len(worn) - 2)
    assert result.row("Last/manual_time_median")["GB/s"] > 0


def test_aggregates_alone_still_tell_of_failures_and_skips(probes):
    flags = ("--iterations=15", THRICE, "--benchmark_report_aggregates_only")
    result = probes.measure("Copy|Refuse|wear_out", *flags, status=1)
    assert [row["aggregate_name"] for row in result.rows if "Copy" in row["name"]] == AGGREGATES
    assert any(row.get("error_message") == "worn out" for row in result.rows)
    assert any(row.get("skipped") for row in result.rows)


def test_displaying_aggregates_only_leaves_the_file_whole(probes, tmp_path):
    out = tmp_path / "out.json"
    shown = probes.measure(
        "Copy", THRICE, "--benchmark_display_aggregates_only=true", f"--benchmark_out={out}"
    )
    assert len(shown.rows) == 4
    assert len(support.Result.parse(out.read_text()).rows) == 7


def test_csv_holds_rows_with_different_counters(probes):
    done = probes.run(MIXED, "--benchmark_format=csv", *support.QUICK, SHIM_DURATIONS=500)
    copy, twice, refused = csv.DictReader(io.StringIO(done.stdout), strict=True)
    assert (float(copy["real_time"]), float(copy["GB/s"]), copy["GFLOPS"]) == (pytest.approx(500), 16, "")
    assert (float(twice["GFLOPS"]), twice["label"]) == (2, "tile 4")
    assert (refused["real_time"], refused["skip_message"]) == ("", 'needs a "quantum", unit')


@pytest.mark.parametrize(("form", "start"), [("json", "{"), ("csv", "name,"), ("console", "Device")])
def test_the_file_has_its_own_format(probes, tmp_path, form, start):
    out = tmp_path / "out"
    probes.measure(
        "Copy", f"--benchmark_out={out}", f"--benchmark_out_format={form}", "--benchmark_color=true"
    )
    text = out.read_text()
    assert text.startswith(start)
    assert "Copy/n:1000" in text
    assert "\033" not in text


def test_a_pipe_as_the_file_gets_one_document(probes):
    done = probes.run(MIXED, "--benchmark_out=/dev/stderr", *support.QUICK)
    assert len(support.Result.parse(done.stderr).rows) == 3


def test_google_benchmarks_compare_reads_the_file(probes, tmp_path):
    files = [tmp_path / "500.json", tmp_path / "1000.json"]
    for file in files:
        probes.measure(MIXED, THRICE, f"--benchmark_out={file}", SHIM_DURATIONS=file.stem)
    done = support.run(sys.executable, "/usr/share/benchmark/compare.py", "--no-color", "benchmarks", *files)
    assert re.search(r"Copy/n:1000/manual_time_median +\+1\.0000 ", done.stdout)


def test_the_console_is_a_header_and_one_table(probes):
    done = probes.run("Claim/half|Twice|Refuse", *support.QUICK, SHIM_DURATIONS=500)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert lines[0].startswith("Device ")
    assert "Ceilings probe 2000 GB/s" in lines
    assert lines[-5] == "Benchmark Time Rate Peak Noise Runs"
    assert lines[-3:] == [
        "Twice 500.0 ns 2.000 GFLOPS 0.0% 2 tile 4",
        "Claim/half 500.0 ns 1000 GB/s 50.0% 0.0% 2",
        'Refuse skipped needs a "quantum", unit',
    ]
    assert "\033" not in done.stdout
    assert done.stderr == ""


def test_colour_can_be_forced(probes):
    assert "\033[" in probes.run("Refuse", "--benchmark_color=true").stdout


def test_progress_goes_to_a_terminal_and_is_erased(probes):
    reader, terminal = pty.openpty()
    result = probes.measure("Copy|Twice", stderr=terminal)
    os.close(terminal)
    shown = subprocess.run(["cat"], stdin=reader, capture_output=True).stdout.decode()  # ends with EIO
    os.close(reader)
    assert len(result.rows) == 2
    assert "[2/2] Twice" in shown
    assert shown.endswith("\r\033[K")


def test_a_decimal_comma_locale_changes_nothing(probes, tmp_path):
    support.run("localedef", "--inputfile=de_DE", "--charmap=ISO-8859-1", tmp_path / "de_DE")
    german = {"LOCPATH": tmp_path, "LC_ALL": "de_DE"}
    assert support.run("locale", "decimal_point", env=german).stdout == ",\n"
    out = tmp_path / "out.json"
    flags = ("--budget=0.5", f"--benchmark_out={out}", *support.QUICK)
    done = probes.run("Claim/half", *flags, env=german, SHIM_DURATIONS=640)
    assert "781.2 GB/s" in done.stdout
    result = support.Result.parse(out.read_text())
    assert (result.row()["GB/s"], result.context["ceiling.probe"]) == (781.25, "1562.5")


def test_writing_the_file_takes_work_in_proportion_to_the_rows(probes, tmp_path):
    out = tmp_path / "out.json"
    sizes = ",".join(map(str, range(1, 121)))
    flags = (f"--size={sizes}", "--benchmark_repetitions=10", "--iterations=1", "--cache=warm", "--no-verify")
    calls = probes.calls("Copy", *flags, f"--benchmark_out={out}")
    written = sum(int(call.split()[1]) for call in calls if call.startswith("write"))
    assert len(support.Result.parse(out.read_text()).rows) == 120 * 14
    assert written < 30 * out.stat().st_size  # a write for each benchmark would make it 60


def test_a_users_context_is_never_lost(probes):
    flags = ("--benchmark_context=commit=mine,a=b=c", "--benchmark_context=ceiling.x=text,a=other")
    env = {"BENCHMARK_CONTEXT": "from_environment=1"}
    done = probes.run("Refuse", *flags, "--benchmark_format=json", env=env)
    context = support.Result.parse(done.stdout).context
    assert context["commit"] == probes.measure("Refuse").context["commit"]
    expected = {"user.commit": "mine", "a": "b=c", "ceiling.x": "text", "from_environment": "1"}
    assert expected.items() <= context.items()
    assert done.stderr.splitlines() == [
        "probes: --benchmark_context: a is 'b=c' already, so 'other' is left out",
        "probes: --benchmark_context: the key commit is taken, so yours is kept as user.commit",
    ]
    assert "ceiling.x: text" in probes.run("Refuse", *flags).stdout


def test_the_context_records_the_timing_settings_and_the_families_flags(probes):
    context = probes.measure("Refuse", "--budget=2", THRICE, "--benchmark_min_warmup_time=0.25").context
    assert {key: value for key, value in context.items() if key.startswith("timing.") and value} == {
        "timing.iterations": "2",
        "timing.budget": "2",
        "timing.repetitions": "3",
        "timing.warmup_time": "0.25",
        "timing.settle": "true",
    }
    assert context["family_flags"] == "probe_flavour"


def test_counters_can_have_columns(probes):
    def lines(*flags):
        done = probes.run("Count", *support.QUICK, *flags, SHIM_DURATIONS=500)
        return [" ".join(line.split()) for line in done.stdout.splitlines()[-2:]]

    row = "Count/items/float/n:1000 500.0 ns 2.000 Gitem/s 0.0% 2"
    assert lines()[1] == f"{row} idle 0.0%, length 500, overlap 0.0%"
    assert lines("--benchmark_counters_tabular=true") == ["idle length overlap", f"{row} 0.0% 500 0.0%"]

import gzip
import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from track_samples import as_text, entry, failed, skipped, write

from clbench_track.base import decode
from clbench_track.base.decode import MAX_DEPTH
from clbench_track.base.errors import TrackError
from clbench_track.results.model import Status
from clbench_track.results.read.files import read_file, read_results

TEXT = as_text([entry("café", 12.5, ratio=7)], device="GPU")


@pytest.fixture
def read(tmp_path):
    def read_content(content):
        path = tmp_path / "run.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(path)

    return read_content


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.encode("cp1252"),
        gzip.compress(TEXT.encode("utf-16"), mtime=0),
        f"\x1b[32mready\x1b[0m\n{TEXT}".encode("utf-16"),
        f"\x1b[32mready\x1b[0m\n{TEXT}",
        TEXT.encode("cp1252") + b"\x81",
        f'[info] using {{device 0}}\n{{"level": "debug"}}\n{TEXT}\nDone in 3 s\n',
        json.dumps(json.loads(TEXT), sort_keys=True),
        TEXT.replace("12.5", "1,2500000000000000e+01"),
    ],
    ids=[
        "crlf",
        "bom",
        "powershell",
        "utf16le",
        "utf16be",
        "utf32",
        "ansi",
        "gzip",
        "coloured-powershell",
        "coloured",
        "stray-byte",
        "logs",
        "one-line",
        "decimal-comma",
    ],
)
def test_every_way_of_saving_gives_the_same_run(read, content):
    run = read(content)
    assert (run.device, run.rows["café"].time_ns, run.rows["café"].counters) == ("GPU", 12500, {"ratio": 7})


@pytest.mark.parametrize("name", ["<é" * 100, "ÉÈÀ·×÷" * 5, "Zoë’s µs"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("log", ["", "\x1b[32mready\x1b[0m\n", "é× ", "\u00b5s\n"])
def test_a_name_that_looks_like_no_language_is_read_as_written(read, name, encoding, log):
    assert list(read(f"{log}{as_text([entry(name)])}".encode(encoding)).rows) == [name]


@pytest.mark.parametrize(
    "token", ["NaN", "-NaN", "nan", "-nan", "-nan(ind)", "inf", "-inf", "Infinity", "1.#INF00e+000", "1e999"]
)
def test_a_counter_that_is_not_finite_is_dropped(read, token):
    row = read(TEXT.replace(": 7", f": {token}").replace("café", "nan: inf 1%")).rows["nan: inf 1%"]
    assert (row.time_ns, row.counters) == (12500, {})


def test_a_bare_percentage_is_a_fraction(read):
    assert read(TEXT.replace(": 7", ": 3%")).rows["café"].counters == {"ratio": 0.03}


def test_unescaped_windows_paths_survive(read):
    row = read(as_text([failed("load", "PATH")]).replace("PATH", r"no C:\Users\new\a.cl")).rows["load"]
    assert (row.status, row.message) == (Status.FAILED, r"no C:\Users\new\a.cl")


def test_units_are_converted_row_by_row(read):
    entries = [
        entry("a", 1500, "ns"),
        entry("a", 1.5, "us"),
        entry("a", 0.0015, "ms"),
        entry("a", 1.5e-6, "s"),
    ]
    assert read(as_text(entries)).rows["a"].samples_ns == pytest.approx([1500] * 4)


def test_aggregates_alone_give_the_median_and_the_spread(read):
    statistics = {"mean": 101, "median": 100, "stddev": 2, "cv": 0.02, "max": 900}
    entries = [
        entry(f"sort_{key}", value, run_type="aggregate", run_name="sort", aggregate_name=key, iterations=10)
        for key, value in statistics.items()
    ]
    (row,) = read(as_text(entries)).rows.values()
    assert (row.name, row.time_ns, row.repetitions, row.spread) == ("sort", 100_000, 10, 0.02)


def test_old_files_mark_aggregates_only_by_suffix(read):
    times = [
        ("a", 10),
        ("a", 12),
        ("a_mean", 11),
        ("a_stddev", 1),
        ("a_BigO", 3),
        ("a_RMS", 0),
        ("find_median", 5),
    ]
    run = read(as_text([{"name": name, "real_time": time} for name, time in times]))
    assert {name: row.time_ns for name, row in run.rows.items()} == {"a": 11, "find_median": 5}


def test_complexity_rows_are_not_benchmarks(read):
    fits = [
        {"name": f"scan_{k}", "run_name": "scan", "aggregate_name": k, "rms": 0.1} for k in ("BigO", "RMS")
    ]
    assert list(read(as_text([entry("scan/8"), *fits])).rows) == ["scan/8"]


def test_one_failed_repetition_fails_the_row(read):
    row = read(as_text([entry("a"), failed("a", "lost"), entry("a")])).rows["a"]
    assert (row.status, row.time_ns, row.message) == (Status.FAILED, None, "lost (1 of 3 repetitions)")


def test_the_texts_of_a_row_are_kept(read):
    rows = read(
        as_text([entry("a", label="x", warning="host-bound", kernels="p.cl q.cl"), skipped("b")])
    ).rows
    assert (rows["a"].label, rows["a"].warning, rows["a"].kernels) == ("x", "host-bound", ("p.cl", "q.cl"))
    assert (rows["b"].status, rows["b"].message) == (Status.SKIPPED, "no fp16")


def test_unusable_times_are_left_out(read):
    rows = read(as_text([entry("a", float("nan")), entry("a", 2), entry("b", -1), entry("c", 10**400)])).rows
    assert [row.time_ns for row in rows.values()] == [2000, None, None]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: the file is empty"),
        ("a 12 ns 12 ns 100\n", "line 1: not Google Benchmark's JSON or CSV"),
        ("log\nlog\n" + TEXT.replace('"iteration",', '"iteration"'), "line 11: invalid JSON: expecting ','"),
        (TEXT + "\n" + TEXT, "line 16: a second run starts here"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n", "run `git lfs pull`"),
        ("/annex/objects/SHA256E-s9--ab.json\n", "run `git annex get`"),
        ('{"traceEvents": []}', 'no "benchmarks" list'),
        ('{"context": {},\n"benchmarks": [1]}', 'line 2: "benchmarks" is not a list of objects'),
        (as_text([entry("a"), entry("b", "fast")]), "line 11: b: real_time is 'fast'"),
        (as_text([entry("a", unit="min")]), "line 4: a: time_unit is 'min'"),
        (as_text([{"name": "a"}]), "line 4: a: there is no real_time"),
        (as_text([{"real_time": 1}]), "line 4: a benchmark has no name"),
        (TEXT.replace(": 7", ": " + "7" * 5000), "line 12: a number is too long"),
        (
            TEXT.replace(": 7", ": " + "[" * MAX_DEPTH + "]" * MAX_DEPTH),
            "line 12: nested deeper than the limit",
        ),
        ("[" * 1_000_000, "line 1: nested deeper than the limit"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-12], "the gzip data was cut short"),
        (b"\x1f\x8bnonsense" * 4, "the gzip data is corrupt"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_name_line_and_cause(read, content, message):
    with pytest.raises(TrackError, match=rf"run\.json: .*{re.escape(message)}"):
        read(content)


def test_a_file_cut_anywhere_is_said_to_be_cut_short(read):
    for length in range(1, len(TEXT)):
        line = TEXT[:length].rstrip().count("\n") + 1
        with pytest.raises(TrackError, match=f"line {line}: the file was cut short"):
            read(TEXT[:length])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_also_holds_after_unpacking(read, monkeypatch, pack):
    monkeypatch.setattr(decode, "MAX_BYTES", 1 << 20)
    with pytest.raises(TrackError, match="larger than the limit of 1 MiB"):
        read(pack(b" " * (2 << 20)))


def test_a_folder_gives_its_results_and_passes_over_other_files(tmp_path):
    write(tmp_path / "b/deep/2.json", [entry("two")])
    write(tmp_path / "a.json", [entry("one")])
    write(tmp_path / ".hidden/3.json", [entry("three")])
    (tmp_path / "trace.json").write_text('{"traceEvents": []}')
    (tmp_path / "verdicts.json").write_text('{"format": 1, "geomean_change": 0, "benchmarks": []}')
    (tmp_path / "verdicts.csv").write_text("name,verdict\na,same\n")
    (tmp_path / "README.md").write_text("{")
    assert [list(run.rows) for run in read_results(tmp_path)] == [["one"], ["two"]]

    (tmp_path / "cut.json").write_text(TEXT[:60])
    with pytest.raises(TrackError, match=r"cut\.json.*cut short"):
        read_results(tmp_path)


VALUES = (
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["", "us", "mean", [], {}, [1]])
)
KEYS = [*entry("a"), "aggregate_name", "run_name", "repetitions", "iterations", "skipped", "kernels", "label"]


@settings(deadline=None, derandomize=True, database=None)
@given(st.lists(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3), max_size=4))
def test_any_values_give_sound_times_or_a_refusal(tmp_path_factory, changes):
    path = write(tmp_path_factory.getbasetemp() / "odd.json", [entry("a") | change for change in changes])
    with suppress(TrackError):
        assert all(row.time_ns is None or 0 <= row.time_ns < 1e100 for row in read_file(path).rows.values())

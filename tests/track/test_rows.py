"""A row says what it is; where its file does not, the reader says it."""

import re
from pathlib import Path

import pytest
from track_samples import OWN, compare, entry, failed, run_of, write

import clbench_track
from clbench_track.base.names import listed_name
from clbench_track.results import titles
from clbench_track.results.model import Command, Rate, Role

KERNEL = {"name": "blur", "count": 2, "global": [64, 8], "local": [8, 8], "code": "ab", "registers": 30}
STATED = {
    "family": "Blur",
    "variant": "fast",
    "axes": {"edge": "wrap", "side": 64},
    "role": "library",
    "flops": 900,
    "bytes": 400,
    "headline": "GB/s",
    "verified": False,
    "work_id": "77",
}


def only_row(entries, **context):
    (row,) = run_of(entries, **context).rows.values()
    return row


def test_stated_keys_are_read_and_the_name_is_not():
    rates = {"GFLOPS": 9, "GB/s": 4, "spills": 3}
    row = only_row(
        [
            entry(
                "Peak/upload/x",
                **STATED,
                **rates,
                commands=[KERNEL | {"time_ns": t}],
                quantiles_ns=[1, 2, t, 8, 9],
            )
            for t in (3, 7, 4)
        ]
    )
    assert (row.family, row.variant, row.axes, row.role) == ("Blur", "fast", STATED["axes"], Role.LIBRARY)
    assert (row.rate, row.work, row.verified, row.work_id) == (Rate(4, "GB/s"), 400, False, "77")
    assert (row.host_dependent, row.transfers, row.counters) == (False, False, rates)
    assert row.commands == (Command("blur", 2, 4, (64, 8), (8, 8), code="ab", registers=30),)
    assert row.quantiles_ns == (1, 2, 4, 8, 9)


@pytest.mark.parametrize("junk", [None, "x", -1, 1e300, [["x"]], [{"count": "x", "global": 1}], {"a": []}])
def test_keys_of_the_wrong_type_do_not_stop_a_file_from_reading(junk):
    keys = [*STATED.keys() - {"role"}, "commands", "quantiles_ns", "host_dependent", "kernels"]
    assert only_row([entry("a/b/n:4", role="kernel", **dict.fromkeys(keys, junk))]).time_ns == 100_000


@pytest.mark.parametrize(("upload_ns", "transfers"), [(0, False), (500, True)])
def test_many_launches_are_told_from_transfers(upload_ns, transfers):
    commands = [KERNEL | {"count": 200, "time_ns": 5}, {"name": "upload", "count": 1, "time_ns": upload_ns}]
    assert (
        only_row([entry("a", role="kernel", host_dependent=True, commands=commands)]).transfers is transfers
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "Dgemm/clblast/row/NT/m:2/n:3/k:4",
            {"axes": {"layout": "row", "trans": "NT", "m": 2, "n": 3, "k": 4}, "role": "library"}
            | {"flops": 48, "bytes": 208, "ceiling": "fp64"},
        ),
        ("Transpose/tiled/double/rows:2/cols:3", {"variant": "tiled", "bytes": 96, "host_dependent": False}),
        ("LU/vector4/n:300", {"flops": 18e6, "host_dependent": True, "transfers": False, "launches": 300}),
        ("Pipeline/queues/pinned/n:10", {"bytes": 200, "transfers": True, "ceiling": "upload_pinned"}),
        ("Peak/upload/pinned/bytes:8", {"role": "ceiling", "defines_ceiling": "upload_pinned", "bytes": 8}),
        ("BM_sort/8/real_time", {"family": "BM_sort", "variant": "", "axes": {"arg0": 8}, "role": "kernel"}),
    ],
)
@pytest.mark.parametrize("make", [entry, failed])
def test_a_row_without_the_keys_is_upgraded(name, expected, make):
    row = only_row([make(f"{name}/manual_time")], **OWN)
    assert {key: getattr(row, key) for key in expected} == expected


@pytest.mark.parametrize(
    ("version", "old"), [("0.1.0", True), ("?", True), ("0.2.0", False), ("0.10.1", False)]
)
def test_names_are_read_only_in_files_from_before_rows_stated_everything(version, old):
    def read(family, variant, **keys):
        stated = entry(f"{family}/{variant}/int/n:3", role="kernel", family=family, variant=variant, **keys)
        return only_row([stated], **OWN, **{"version.clbench": version})

    factors, shuffle = read("LU", "pivoted"), read("Shuffle", "shuffle", bytes=40)
    assert (factors.algorithm, factors.flops) == (("pivoted", 18) if old else ("", None))
    assert (shuffle.in_registers, shuffle.items) == ((True, 10) if old else (False, None))
    assert read("Shuffle", "shuffle", bytes=40, in_registers=True).in_registers


@pytest.mark.parametrize(
    ("keys", "work"),
    [
        ({"items_per_second": 4096 / 50e-6, "cpu_time": 50}, 4096),
        ({"items_per_second": 4096 / 7 / 100e-6}, None),  # counted once, and not for each iteration
        ({"GFLOPS": 2.5}, None),
    ],
)
def test_work_is_inferred_only_from_a_rate_that_can_be_trusted(keys, work):
    row = only_row([entry("a") | keys])
    assert (row.work, row.work_inferred) == (work, work is not None)


def test_the_first_release_counted_every_rate_over_the_real_time():
    assert only_row([entry("a") | {"GB/s": 2.5, "cpu_time": 1}], **OWN).work == 250_000


@pytest.mark.parametrize("context", [{}, OWN | {"family_flags": ""}], ids=["another program", "beside ours"])
@pytest.mark.parametrize(
    "name",
    ["Peak/find/1024", "Dgemm/clblast/row/NN/m:2/n:2/k:2", "LU/scalar_e2e/n:500", "Pipeline/a/upload/n:4"],
)
def test_our_families_mean_nothing_in_the_rows_of_another(name, context):
    row, plain = (only_row([entry(own)], **context) for own in (name, f"X{name.replace('clblast', 'x')}"))
    assert (row.role, row.transfers, row.launches, row.flops) == (Role.KERNEL, False, 1, None)
    assert row.axes == plain.axes
    assert compare(*([run_of([entry(name, time)], **context)] for time in (100, 1000))).exit_status == 1


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        ("a/8_median a/8_stddev", ["a/8"]),
        ("a_mean a_cv", ["a"]),
        ("a/8_stddev b/real_time_cv", ["a/8", "b/real_time"]),
        ("a a_mean a_stddev a_std_error a_max", ["a"]),
        ("a/8 a_BigO a_RMS", ["a/8"]),
        ("blur blur_cv", ["blur", "blur_cv"]),
        ("running_mean", ["running_mean"]),
    ],
)
def test_a_deviation_that_only_its_name_marks_is_no_time(names, rows):
    entries = [{"name": n, "real_time": 3 if n.endswith(("dev", "_error")) else 100} for n in names.split()]
    found = run_of(entries).rows
    assert list(found) == rows and not any(row.time_ns == 3 for row in found.values())


def test_an_aggregate_is_known_by_its_type_and_a_benchmark_by_its_iterations():
    assert list(run_of([entry("a"), entry("a_iqr", 3, run_type="aggregate")]).rows) == ["a"]
    counts = {"a_mean": 5, "a_stddev": 5, "a_large": 70}
    entries = [{"name": name, "real_time": 1, "iterations": count} for name, count in counts.items()]
    assert list(run_of(entries).rows) == ["a", "a_large"]


def test_in_another_suite_bytes_is_a_counter():
    row = only_row([entry("a", bytes=12, verified=1)])
    assert (row.counters, row.bytes, row.verified) == ({"bytes": 12, "verified": 1}, None, None)


@pytest.mark.parametrize(
    ("facts", "verdict", "status"),
    [
        ({"role": "kernel", "host_dependent": False}, "slower", 1),
        ({"role": "kernel", "host_dependent": True}, "inconclusive", 0),
        ({"role": "ceiling", "host_dependent": False}, "slower", 0),
    ],
)
@pytest.mark.parametrize("stem", ["Stream/queues", "Pipeline/queues", "Peak/upload", "LU/scalar_e2e"])
def test_the_verdict_follows_the_keys_whatever_the_family_is_called(stem, facts, verdict, status):
    keys = dict(zip(("family", "variant"), stem.split("/"), strict=True)) | facts
    base, new = ([run_of([entry(f"{stem}/n:800", time, noise_percent=1, **keys)])] for time in (1000, 1300))
    result = compare(base, new)
    assert (result.judgements[0].verdict, result.exit_status) == (verdict, status)


def test_only_the_migration_and_the_titles_know_the_families():
    names = [*titles.SUMMARIES, "Sgemm", "Peak", "(?i:clblast|cublas|cusolver|[ds]gemm|transpose)"]
    package = Path(clbench_track.__file__).parent
    sources = [path for path in package.rglob("*") if path.suffix in (".py", ".js", ".css", ".html")]
    naming = [path.name for path in sources if re.search(rf"\b({'|'.join(names)})\b", path.read_text())]
    assert sorted(naming) == ["migrations.py", "titles.py"]


def test_a_newer_format_is_refused_by_name(track):
    write("results/new.json", [entry("a")], clbench_format="2")
    for command in (("compare", "results", "results"), ("history", "results"), ("report", "results")):
        outcome = track(*command)
        assert outcome.status == 2 and "results/new.json: clbench_format is '2'" in outcome.err


def aggregates(time):
    return [{"name": f"a_{statistic}", "real_time": time} for statistic in ("mean", "stddev")]


@pytest.mark.parametrize(
    "entries",
    [
        [entry("a", t, "ns", family_index=f, repetition_index=0) for f, t in ((1, 900), (0, 1))],
        [
            entry("a", t, "ns", family_index=f, repetition_index=r)
            for r in (0, 1)
            for f, t in ((0, 1), (4, 900))
        ],
        [
            entry("a", t, "ns", per_family_instance_index=t, family_index=0, repetition_index=0)
            for t in (1, 900)
        ],
        [entry("a", t, "ns", repetition_index=r) for t in (1, 900) for r in (0, 1)],
        [e for t in (1, 900) for e in [{"name": "a", "real_time": t}] * 2 + aggregates(t)],
        [*aggregates(1), *aggregates(900)],
    ],
)
def test_benchmarks_that_share_a_name_stay_apart(entries):
    rows = run_of(entries).rows
    assert {name: row.time_ns for name, row in rows.items()} == {"a": 1, "a #2": 900}
    assert set(map(listed_name, rows)) == {"a"}

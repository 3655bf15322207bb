"""A row says what it is, and --describe says so with no run."""

import pytest
import support

from clbench_track.results.document import Document
from clbench_track.results.read.files import to_result

FACTS = ("family", "variant", "axes", "role", "ceiling", "flops", "bytes", "host_dependent", "work_id")


def test_a_row_holds_its_facts(probes):
    flags = ("--iterations=5", "--cache=cold", "--flush-size=1M")
    row = probes.measure("Count", *flags, SHIM_DURATIONS="1000,2000,4000,5000,90000").row()
    expected = {
        "name": "Count/items/float/n:1000/manual_time",
        "family": "Count",
        "variant": "items",
        "axes": {"type": "float", "n": 1000},
        "role": "kernel",
        "bytes": 8000,
        "items": 1000,
        "headline": "items_per_second",
        "items_per_second": 2.5e8,
        "cache": "cold",
        "host_dependent": False,
        "verified": True,
        "quantiles_ns": [1000, 2000, 4000, 5000, 90000],
        "length": 4000,
        "overlap_percent": 0,
    }
    assert expected.items() <= row.items()
    assert not {"GB/s", "flops", "ceiling"} & row.keys()
    (command,) = row["commands"]
    assert (command["name"], command["count"], command["time_ns"]) == ("copy", 1, 4000)
    assert (command["global"], command["local"], command["local_bytes"]) == ([1024, 1], [256, 1], 0)
    assert command["code"]


def test_named_items_lead_the_rates(probes):
    row = probes.measure("Named", SHIM_DURATIONS="2000").row()
    assert (row["item_name"], row["headline"]) == ("hashes", "items_per_second")
    assert (row["items_per_second"], row["GB/s"]) == (1.5e9, 4)
    table = probes.run("Named", *support.QUICK, SHIM_DURATIONS="2000").stdout.splitlines()
    assert "2.000 us 1.500 Ghashes/s" in table[-1]
    assert len(table[-1]) == len(table[-2])  # the later columns stay in line


def test_aggregates_skips_and_failures_keep_their_identity(probes):
    result = probes.measure("Count|Refuse|wear_out", "--iterations=15", "--benchmark_repetitions=3", status=1)
    assert all(row["name"].startswith(row["family"]) and "axes" in row for row in result.rows)
    median = result.row("n:1000/manual_time_median")
    assert median["length"] == median["real_time"]
    assert (median["items"], median["work_id"]) == (1000, result.rows[0]["work_id"])
    assert not {"commands", "quantiles_ns"} & median.keys()


def test_every_family_states_its_axes_and_its_work(clbench):
    name_filter = (
        "naive/(float|row)|LU/(scalar|blocked_e2e)|serial/pinned|shuffle/float/in:2/out:4|Peak/(lau|up.*/pi)"
    )
    result = support.describe(clbench, name_filter, "--size=128", "--device=cpu")
    described = {
        f"{row['family']}/{row['variant']}": (row["axes"], row["role"], row["host_dependent"])
        for row in result.rows
    }
    assert described == {
        "Transpose/naive": ({"type": "float", "rows": 128, "cols": 128}, "kernel", False),
        "Dgemm/naive": ({"layout": "row", "trans": "NN", "m": 128, "n": 128, "k": 128}, "kernel", False),
        "Sgemm/naive": ({"layout": "row", "trans": "NN", "m": 128, "n": 128, "k": 128}, "kernel", False),
        "LU/scalar": ({"n": 128}, "kernel", True),
        "LU/blocked_e2e": ({"n": 128}, "kernel", True),
        "Pipeline/serial": ({"memory": "pinned", "n": 128}, "kernel", True),
        "Shuffle/shuffle": ({"type": "float", "in": 2, "out": 4}, "kernel", False),
        "Peak/launch": ({}, "ceiling", True),
        "Peak/upload": ({"memory": "pinned", "bytes": 64 << 20}, "ceiling", True),
    }
    gemm = result.row("Dgemm")
    assert (gemm["flops"], gemm["bytes"]) == (2 * 128**3, 3 * 8 * 128**2)
    assert (gemm["headline"], gemm["cache"], gemm["ceiling"]) == ("GFLOPS", "warm", "fp64")

    measured = support.measure(clbench, name_filter, "--size=128", "--device=cpu", "--no-ceilings")
    assert all(row["work_id"] for row in result.rows)
    assert [[row.get(key) for key in FACTS] for row in measured.rows] == [
        [row.get(key) for key in FACTS] for row in result.rows
    ]


def test_describing_allocates_and_runs_nothing(probes):
    calls = probes.calls("Copy|Claim/half|Pause/long", "--describe", "--size=1000000")
    assert [call for call in calls if call.startswith("launch")] == []
    assert max(int(call.split()[1]) for call in calls if call.startswith("buffer")) < 1024


def test_describing_tells_of_skips_failures_and_opaque_calls(probes):
    flag = probes.mutate("*= 2", "*= two", "probe/twice.cl")
    result = probes.describe("Twice|library|Refuse", flag, status=1)
    assert "does not compile" in result.row("Twice")["error_message"]
    assert result.row("Refuse")["skipped"]
    assert "work_id" not in result.row("library")
    assert probes.run("library", "--describe").stdout.split()[:2] == ["no", "work_id"]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("// The tests", "/* A new\n comment. */\n\n// Those tests", True),
        ("  if (i < n)", "\tif  (i < n)  /* in range */", True),
        ("i < n", "i + 1 <= n", False),
    ],
    ids=["comment", "spacing", "code"],
)
def test_the_work_id_follows_the_code(probes, old, new, same):
    before, after = probes.describe("Copy|Twice"), probes.describe("Copy|Twice", probes.mutate(old, new))
    assert (before.row("Copy")["work_id"] == after.row("Copy")["work_id"]) == same
    assert before.row("Twice")["work_id"] == after.row("Twice")["work_id"]
    assert before.context["host_id"] == after.context["host_id"]


@pytest.mark.parametrize("header", ["kernels/probe/part.cl", "elsewhere/part.h"])
def test_the_work_id_follows_an_included_header(probes, tmp_path, header):
    included = header.split("/", 1)[1]
    flags = (
        probes.mutate("kernel void", f'#include "{included}"\nkernel void'),
        f"--build-options=-I {tmp_path}/elsewhere",
    )
    (tmp_path / "elsewhere").mkdir()

    def work_id(text):
        (tmp_path / header).write_text(text)
        return probes.describe("Copy", *flags).row()["work_id"]

    assert work_id("#define n m\n") == work_id("// why\n#define n m\n") != work_id("#define n size\n")


def test_a_header_that_a_macro_names_leaves_no_work_id(probes, tmp_path):
    (tmp_path / "part.h").write_text("")
    flag = probes.mutate("kernel void", f'#define PART "{tmp_path}/part.h"\n#include PART\nkernel void')
    assert "work_id" not in probes.describe("Copy", flag).row()


def test_the_host_id_follows_a_loaded_library(probes):
    plain = probes.describe("Copy").context["host_id"]
    assert plain != probes.describe("Copy", SHIM_LOG="").context["host_id"]


def test_rows_state_all_that_the_migration_reads_from_old_names(clbench):
    names = "naive|LU/(scalar|pivoted)|Shuffle/shuffle/short|Pipeline/serial|Peak/upload"
    described = support.describe(clbench, names, "--device=cpu")
    entries = [row | {"real_time": 1} for row in described.rows]
    today, migrated = (
        to_result(Document(described.context | older, entries)).rows
        for older in ({}, {"version.clbench": "0.1.0"})
    )
    assert {row.family for row in today.values()} >= {
        "Transpose",
        "Dgemm",
        "Sgemm",
        "LU",
        "Shuffle",
        "Pipeline",
        "Peak",
    }
    assert today == migrated

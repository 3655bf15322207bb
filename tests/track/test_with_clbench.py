"""`record` and `ab` on the real executable and the CPU device."""

import json
import shlex
import shutil
import socket
from pathlib import Path

import pytest

from clbench_track.results.read.files import read_results

QUICK = ["--device=cpu", "--size=64", "--iterations=1", "--cache=warm", "--no-ceilings"]
NAIVE = "Transpose/naive/float/rows:64/cols:64/manual_time"


def kernel_dir(folder, statement):
    """A naive transpose that runs `statement` for each element first."""
    path = Path(folder, "transpose/naive.cl").absolute()
    path.parent.mkdir(parents=True)
    path.write_text(f"""
        kernel void transpose(global const REAL* in, global REAL* out, ulong rows, ulong cols,
                              ulong in_offset, ulong out_offset) {{
          const size_t col = get_global_id(0), row = get_global_id(1);
          if (row >= rows || col >= cols) return;
          volatile global const REAL* element = in + in_offset + row * cols + col;
          {statement}
          out[out_offset + col * rows + row] = *element;
        }}""")
    return f"--kernel-dir={path.parents[1]}"


def wrapper(name, *command):
    path = Path(name).absolute()
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)
    return path


@pytest.fixture(autouse=True)
def shared_kernel_cache(monkeypatch, tmp_path_factory):
    """Each test has an empty cache folder, in which PoCL would compile everything again."""
    monkeypatch.setenv("POCL_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "pocl"))


@pytest.fixture
def edits(clbench):
    """The program in tests/track_programs."""
    path = clbench.parent / "tests/track_programs/edits"
    if not path.is_file():
        pytest.fail(f"{path} is not built: run tools/test, or configure with -DCLBENCH_TESTS=ON")
    return path


def timed_rows(track, base, new):
    """The variants that `ab` chose to time, with a threshold that no noise in a brief run reaches."""
    flags = "--filter=^Edit/", "--max-runs=1", "--threshold=100000", "--format=json"
    rows = json.loads(track("ab", base, new, *flags, *QUICK).out)["benchmarks"]
    assert len(rows) == 4 and all(row["verdict"] == "same" for row in rows if not row["new_runs"])
    return {row["name"].split("/")[1] for row in rows if row["new_runs"]}


@pytest.mark.parametrize(
    "edit", ["EDIT_OPTIONS=-DSWAP_NEIGHBOURS", "EDIT_GROUP=32", "EDIT_FACTOR=4", "EDIT_INPUT=3"]
)
def test_an_edit_to_an_option_a_work_group_an_argument_or_an_input_is_timed(track, edits, edit):
    assert timed_rows(track, edits, wrapper("new", "env", edit, edits)) == {"target"}


def test_an_edit_to_a_header_is_timed(track, edits):
    header = Path("kernels/edit/index.cl").absolute()
    header.parent.mkdir(parents=True)
    header.write_text("#define INDEX (get_global_id(0) ^ 2)\n")
    assert timed_rows(track, edits, wrapper("new", edits, f"--kernel-dir={header.parents[1]}")) == {"target"}


@pytest.mark.parametrize(
    ("library", "timed"), [("libedit_1.so", set()), ("libedit_2.so", {"host", "library"})]
)
def test_a_copy_is_timed_only_if_its_shared_library_differs(track, edits, library, timed):
    shutil.copy(edits, "copy")
    shutil.copy(edits.with_name(library), "libedit_1.so")
    assert timed_rows(track, edits, "./copy") == timed


def test_lock_step_carries_on_past_a_kernel_that_crashes(track, clbench):
    new = wrapper("new", clbench, kernel_dir("kernels", "element += 1UL << 44;"))
    selection = "--filter=Transpose/(naive|tiled)/float"
    outcome = track("ab", clbench, new, selection, "--all", "--max-runs=1", "--keep=kept", *QUICK)
    base, young = read_results(Path("kept"))
    assert outcome.status == 1 and base.context["lock_step"] == young.context["lock_step"]
    assert [row.status for run in (base, young) for row in run.rows.values()] == ["ok", "ok", "failed", "ok"]


def test_record_carries_on_past_a_kernel_that_crashes(track, clbench, tmp_path):
    crashing = kernel_dir("my kérnels", "element += 1UL << 44;")
    selection = "--filter=Transpose/(naive|tiled)/float"
    outcome = track("record", f"--executable={clbench}", "--runs=1", selection, crashing, *QUICK)
    (run,) = read_results(Path(outcome.out.strip()))
    statuses = {name: row.status for name, row in run.rows.items()}
    assert (outcome.status, statuses) == (1, {NAIVE: "failed", NAIVE.replace("naive", "tiled"): "ok"})
    text = run.path.read_text()
    assert not any(local in text for local in (f'"{socket.gethostname()}"', str(tmp_path), str(clbench)))


def test_ab_catches_a_slowed_kernel_and_names_it(track, clbench):
    slowed = kernel_dir("slow", "for (int i = 0; i < 10000; ++i) *element;")
    new = wrapper("slowed", clbench, slowed)
    selection = "--filter=Transpose/naive/float"
    outcome = track("ab", clbench, new, selection, "--max-runs=1", "--format=json", *QUICK)
    (row,) = json.loads(outcome.out)["benchmarks"]
    assert (outcome.status, row["name"], row["verdict"]) == (1, NAIVE, "slower")
    assert row["differences"] == ["kernel source (transpose/naive.cl)"]

"""`record` and `ab` on the real executable and the CPU device."""

import json
import shlex
import socket
from pathlib import Path

from clbench_track.read import read_runs

QUICK = ["--device=cpu", "--size=64", "--iterations=1", "--cache=warm"]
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


def test_record_carries_on_past_a_kernel_that_crashes(track, clbench, tmp_path):
    crashing = kernel_dir("my kérnels", "element += 1UL << 44;")
    selection = "--filter=Transpose/(naive|tiled)/float"
    outcome = track("record", f"--executable={clbench}", "--runs=1", selection, crashing, *QUICK)
    (run,) = read_runs(Path(outcome.out.strip()))
    statuses = {name: row.status for name, row in run.rows.items()}
    assert (outcome.status, statuses) == (1, {NAIVE: "failed", NAIVE.replace("naive", "tiled"): "ok"})
    text = run.path.read_text()
    assert not any(local in text for local in (f'"{socket.gethostname()}"', str(tmp_path), str(clbench)))


def test_ab_catches_a_slowed_kernel_and_names_it(track, clbench):
    slowed = kernel_dir("slow", "for (int i = 0; i < 100000; ++i) *element;")
    wrapper = Path("slowed")
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([str(clbench), slowed])} "$@"\n')
    wrapper.chmod(0o755)
    selection = "--filter=Transpose/naive/float"
    outcome = track("ab", clbench, wrapper, selection, "--max-runs=1", "--format=json", *QUICK)
    (row,) = json.loads(outcome.out)["benchmarks"]
    assert (outcome.status, row["name"], row["verdict"]) == (1, NAIVE, "slower")
    assert row["differences"] == ["kernel source (transpose/naive.cl)"]

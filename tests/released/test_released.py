"""What users' scripts and stored results rely on. The files beside this one may grow, and never change."""

import json
import re
from pathlib import Path

import support

from clbench_track.cli import main

HERE = Path(__file__).parent
STORED = HERE / "format1.json"


def released(name):
    return set((HERE / name).read_text().split())


def test_every_released_name_can_still_be_selected(clbench):
    listed = support.run(clbench, "--device=cpu", "--full", "--benchmark_list_tests").stdout.split()
    assert released("names.txt") <= set(listed)


def test_every_released_flag_remains(clbench):
    assert released("flags.txt") <= set(re.findall(r"--[a-z_-]+", support.run(clbench, "--help").stdout))


def test_a_new_result_has_every_released_key(clbench):
    old = json.loads(STORED.read_text())
    old_row = next(row for row in old["benchmarks"] if row["name"].startswith("Transpose"))
    new = support.measure(clbench, "Transpose/naive/float", "--device=cpu", "--size=64")
    assert old_row.keys() <= new.row().keys()
    # Kernels come and go, and a run measures only the ceilings that it needs.
    assert {
        key for key in old["context"] if not key.startswith(("kernel.", "ceiling."))
    } <= new.context.keys()


def test_a_stored_result_opens_whole(tmp_path):
    out = tmp_path / "comparison.json"
    assert main(["compare", str(STORED), str(STORED), "--format=json", f"--output={out}"]) == 0
    stored = {row["name"]: row["real_time"] or None for row in json.loads(STORED.read_text())["benchmarks"]}
    assert {row["name"]: row["base_ns"] for row in json.loads(out.read_text())["benchmarks"]} == stored

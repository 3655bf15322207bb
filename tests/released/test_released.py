"""What users' scripts and stored results rely on. The files beside this one may grow, and never change.

The lists follow the manual of commit 93bcdbe, whose tools also wrote bundle1.jsonl.xz and params1.json.
"""

import json
import re
from pathlib import Path

import pytest
import support

from clbench_track.analysis.tune.space import Space, Tunable
from clbench_track.cli import main
from clbench_track.results.params_file import read_models
from clbench_track.results.read.files import read_results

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


@pytest.mark.parametrize("path", [STORED, HERE / "format1-1bf7a8e.json"], ids=lambda path: path.name)
def test_a_stored_result_opens_whole(path, tmp_path):
    out = tmp_path / "comparison.json"
    assert main(["compare", str(path), str(path), "--format=json", f"--output={out}"]) == 0
    stored = {row["name"]: row["real_time"] or None for row in json.loads(path.read_text())["benchmarks"]}
    assert {row["name"]: row["base_ns"] for row in json.loads(out.read_text())["benchmarks"]} == stored


def test_a_stored_bundle_opens_whole():
    found = {
        result.context["run_id"]: (
            len(result.rows),
            sum(row.time_ns for row in result.rows.values()),
            sum(len(row.commands) for row in result.rows.values()),
        )
        for result in read_results(HERE / "bundle1.jsonl.xz")
    }
    # These figures are those of the two results that went into it.
    assert found == {
        "44ca7bf765c3a7b9": (228, 2_123_046_320, 432),
        "d5e8a73f58560edd": (228, 2_132_397_520, 432),
    }


def test_stored_tuned_values_open_whole_and_reach_their_row(clbench, tmp_path):
    stored = json.loads((HERE / "params1.json").read_text())
    assert read_models(HERE / "params1.json") == stored["models"]

    flags = ("Dgemm/tiled/row/NN", "--device=cpu", "--size=128")
    (rows,) = stored["models"].values()
    here = stored | {"models": {support.describe(clbench, *flags).context["model"]: rows}}
    (tmp_path / "params.json").write_text(json.dumps(here))
    row = support.measure(clbench, *flags, f"--params={tmp_path}").row()
    assert "dgemm/tiled.cl:TILE_X=8" in row["commands"][0]["options"]


def test_stored_values_reach_a_tunable_that_has_been_renamed(clbench, tmp_path):
    flags = "Pipeline/chunked/pinned", "--device=cpu", "--size=10000", "--no-ceilings"
    values = {"pipeline/add.cl": {"TILE_CHUNKS": 2}}
    rows = {"Pipeline/chunked/pinned/n:10000": {"values": values}}
    models = {support.describe(clbench, *flags).context["model"]: rows}
    (tmp_path / "params.json").write_text(json.dumps({"clbench_params": 1, "models": models}))
    assert support.measure(clbench, *flags, f"--params={tmp_path}").row()["label"] == "2 chunks"
    assert Space((Tunable("pipeline/add.cl", "HOST_CHUNKS", (2, 6), 6),)).candidate(values) == (2,)


def test_stored_case_files_run_verified(clbench):
    result = support.measure(clbench, ".", "--device=cpu", "--no-ceilings", f"--cases={HERE / 'cases1'}")
    assert result.names == ["Case/gather/n:48/table:100", "Kinds/all/n:6", "Case/mirror"]
    assert [row["verified"] for row in result.rows] == [True] * 3
    assert (result.row("gather")["bytes"], result.row("Kinds")["item_name"]) == (36 * 48, "numbers")

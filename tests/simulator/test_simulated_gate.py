"""--simulate in `ab`, `record`, `compare` and `report`."""

import json
import runpy
from pathlib import Path

import pytest
import support

from clbench_track.cli import main

FLAGS = "--simulate=h100", "--device=cpu"
ROWS = "const int i = get_global_id(0); out[i] = in[i];"
COLUMNS = ROWS.replace("out[i]", "out[i % 1024 * 1024 + i / 1024]")
UNSUPPORTED = "local float a[1]; event_t e = async_work_group_copy(a, in, 1, 0); wait_group_events(1, &e);"


@pytest.fixture
def track(clbench, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.setenv("POCL_CACHE_DIR", str(Path.home() / ".cache/pocl/kcache"))
    monkeypatch.setenv("COLUMNS", "300")
    monkeypatch.setenv("PATH", str(clbench.parent), prepend=":")
    monkeypatch.setattr("clbench_track.subjects.project._CHECKOUT_CONFIG", tmp_path / "absent")
    return lambda *words: (main(list(words)), "".join(capsys.readouterr()))


def test_one_round_decides_and_the_regression_has_its_bound(write_kernel, track):
    write_kernel("old/copy", ROWS, expect=1)
    write_kernel("new/copy", COLUMNS, expect=1)
    status, said = track("ab", "old", "new", *FLAGS)
    assert status == 1
    for words in ("after 1 interleaved round", "copy.cl:2 writes global memory", "These times are simulated"):
        assert words in said


@pytest.mark.parametrize(
    ("old", "new", "closing"),
    [(UNSUPPORTED + ROWS, UNSUPPORTED + COLUMNS, "1 inconclusive"), (ROWS, UNSUPPORTED + ROWS, "FAIL")],
    ids=["on neither side", "no longer"],
)
def test_a_changed_kernel_that_is_not_simulated_does_not_pass(write_kernel, track, old, new, closing):
    write_kernel("old/copy", old, expect=1)
    write_kernel("new/copy", new, expect=1)
    _, said = track("ab", "old", "new", *FLAGS)
    assert closing in said
    assert "not simulated: kernel run" in said


def test_estimates_are_recorded_once_and_kept_apart_from_measurements(write_kernel, track):
    write_kernel("c/copy", ROWS, expect=1)
    assert track("record", "--cases=c", "--output=estimates", *FLAGS)[0] == 0
    (path,) = Path("estimates").rglob("*.json")
    result = json.loads(path.read_text())
    del result["context"]["simulated"]
    result["context"]["run_id"] = "other"
    result["benchmarks"][0]["clock"] = "device"
    Path("measured.json").write_text(json.dumps(result))
    assert "one side's time is simulated" in track("compare", "measured.json", "estimates")[1]
    assert "(simulated)" in track("report", "estimates", "--format=text")[1]
    assert "Leaving out the simulated" in track("report", "estimates", "measured.json", "--format=text")[1]


def test_every_edit_has_its_time_on_the_gpu():
    tool = runpy.run_path(str(support.ROOT / "tools/dev/simulation-rates"))
    sides = {
        f"{name}/{side}" for name, table in tool["kernels"]().items() for side in ("base", *table["edits"])
    }
    assert [set(tool["times"](tool["EDITS"] / card)) for card in ("h100.csv", "h200.csv")] == [sides] * 2

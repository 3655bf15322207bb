"""`write_case`, and case files in `ab`, `record` and `tune`."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
import support

from clbench_track.cases import write_case
from clbench_track.cli import main
from clbench_track.results.case_file import case_text

QUICK = "--device=cpu", "--iterations=1", "--no-ceilings"
SOURCE = """kernel void saxpy(float a, global const float* x, global float* y) {
  for (volatile int i = 0; i < WAIT; ++i) {}
  y[get_global_id(0)] += a * x[get_global_id(0)];
}"""


@pytest.fixture
def track(clbench, tmp_path, tmp_path_factory, monkeypatch, capsys):
    """Runs a command in a folder that holds the case `old/saxpy`, and gives its status and output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.setenv("POCL_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "pocl"))
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr("clbench_track.subjects.project._CHECKOUT_CONFIG", tmp_path / "absent")
    monkeypatch.setenv("PATH", str(clbench.parent), prepend=":")
    Path("old").mkdir()
    Path("old/saxpy.cl").write_text(SOURCE)
    x, y = np.random.default_rng(1).random((2, 8, 32), np.float32)
    arguments = [np.float32(2), x.T, y.astype(">f4")]
    more = {"options": "-DWAIT=20000", "tune": {"WAIT": [0]}}
    write_case(
        "old/saxpy",
        "old/saxpy.cl",
        "saxpy",
        arguments,
        expect={2: 2 * x.T.ravel() + y.ravel()},
        global_size=256,
        **more,
    )
    return lambda *words: (main([*words, *QUICK]), capsys.readouterr().out)


def break_kernel(folder):
    Path(folder, "saxpy.cl").write_text(SOURCE.replace("+=", "="))


def test_ab_sets_an_edited_folder_against_the_original(track):
    shutil.copytree("old", "new")
    assert track("ab", "old", "new", "--max-runs=1", "--threshold=100000")[0] == 0
    break_kernel("new")
    status, out = track("ab", "old", "new", "--max-runs=1")
    assert status == 1 and "argument2[0] is" in out


def test_revisions_of_case_files_need_no_program_of_their_own(track):
    Path("clbench-track.toml").write_text('command = "false"')
    for words in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm cases"):
        support.run("git", *words.split())
    status, out = track("record", "--cases=old", "--runs=1")
    result = support.Result.parse(next(Path(out.strip()).iterdir()).read_text())
    assert status == 0 and result.row()["verified"]
    assert support.run("git", "rev-parse", "HEAD").stdout.startswith(result.context["commit"])
    break_kernel("old")
    status, out = track("ab", "HEAD", "--cases=old", "--max-runs=1")
    assert status == 1 and "argument2[0] is" in out


def test_tune_says_what_to_change_in_the_program(track):
    fixed = "--param=saxpy.case.toml:local_x=16"
    status, out = track("tune", "--cases=old", fixed, "--jobs=1")
    assert status == 0 and "in your program, build it with -DWAIT=0" in out
    (rows,) = json.loads(Path("tuned.json").read_text())["models"].values()
    assert rows["Case/saxpy"]["values"] == {"saxpy.cl": {"WAIT": 0}, "saxpy.case.toml": {"local_x": 16}}


@pytest.mark.parametrize(
    ("arguments", "expect", "message"),
    [
        ([3], {}, "argument 0 needs a NumPy type"),
        ([np.array(["a"])], {}, "argument 0 holds <U1"),
        ([np.zeros(3)], {0: [1, 2]}, "has 2 elements, and the array 3"),
        ([np.int32(1)], {0: 1}, "argument 0, which is no array"),
    ],
)
def test_write_case_names_a_mistake_and_writes_nothing(tmp_path, arguments, expect, message):
    with pytest.raises(ValueError, match=message):
        write_case(tmp_path / "a", __file__, "k", arguments, expect=expect, global_size=1)
    assert not any(tmp_path.iterdir())


def test_any_text_or_number_survives_as_toml():
    keys = {"a b": 'say "é"\\\n\x7f😀', "list": [1, -2.5, float("inf"), True], "tables": [{"x": {"y": []}}]}
    assert tomllib.loads(case_text(keys | {"absent": None})) == keys

"""What `record` and `ab` make of a program's output, and what they leave behind."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from track_projects import TRACK, Project, calls, fake, wait_until

from clbench_track.results.read.files import read_results


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def statuses():
    (run,) = read_results(Path("results"))
    return {name: row.status for name, row in run.rows.items()}


@pytest.mark.parametrize("banner", ["Using device: Example GPU", "Started as process {}\n\n== ready =="])
def test_a_banner_is_no_benchmark_and_is_not_blamed_for_a_crash(track, banner):
    executable = fake("bench", {"a": "crash", "b 1": 1, "b 2": 1}, banner=banner, ordinary=True)
    track("record", f"--executable={executable}", "--runs=1")
    assert statuses() == {"a": "failed", "b 1": "ok", "b 2": "ok"}


def test_nested_keys_are_kept_whole_but_for_local_paths(track, tmp_path):
    command = {
        "name": "k",
        "count": 2,
        "global": [8, 8],
        "options": f"-I{tmp_path}/inc -I /opt/me/lib -DH=1/2",
    }
    facts = {"axes": {"executable": "x", "n": 4}, "quantiles_ns": [1, 2, 3, 4, 5], "commands": [command]}
    executable = fake("bench", {"a": 1, "b": "crash", "c": 1}, facts={"a": facts, "c": facts})
    track("record", f"--executable={executable}", "--runs=1")
    (file,) = Path("results").rglob("*.json")
    first, _, last = json.loads(file.read_text())["benchmarks"]
    expected = facts | {"commands": [command | {"options": "-Iinc -I lib -DH=1/2"}]}
    assert expected.items() <= first.items() and expected.items() <= last.items()


def test_killing_the_tool_ends_a_benchmark_behind_a_wrapper_and_clears_its_folder(track, tmp_path):
    wrapper = Path("wrapper").absolute()
    wrapper.write_text(f"#!/bin/sh\n'{fake('bench', {'a': 'hang'}, ordinary=True)}' \"$@\"\nexit $?\n")
    wrapper.chmod(0o755)
    Path("scratch").mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    command = [*TRACK, "record", f"--executable={wrapper}"]
    with subprocess.Popen(command, env=environment, start_new_session=True) as tool:
        try:
            wait_until(calls)
        finally:
            os.killpg(tool.pid, signal.SIGKILL)
    wait_until(lambda: not is_running(calls()[0]["pid"]) and not any(Path("scratch").iterdir()))


def test_killing_the_tool_ends_its_build(track):
    project = Project("project")
    (project.folder / "build.sh").write_text("sleep 100 & echo $! > started; mv started pid; wait\n")
    with subprocess.Popen([*TRACK, "record"], cwd=project.folder) as tool:
        try:
            wait_until((project.folder / "pid").exists)
        finally:
            tool.kill()
    wait_until(lambda: not is_running(int((project.folder / "pid").read_text())))

"""The tools as real processes, in unfriendly surroundings."""

import json
import os
import resource
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from track_projects import ROOT, TRACK, fake
from track_samples import write_side

from clbench_track import __version__


@pytest.fixture
def compare(track):
    sides = write_side("avant é", {"a": 100.5}), write_side("après ü", {"a": 150.75})
    return [sys.executable, str(ROOT / "tools/compare.py"), *map(str, sides)]


def run(command, **options):
    return subprocess.run(
        command, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    )


def tiny_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


def test_version(track):
    assert track("--version").out == track("compare", "--version").out == f"clbench-track {__version__}\n"


def test_a_python_without_the_libraries_may_come_first_on_the_path(compare, tmp_path):
    venv.create(tmp_path / "bare")
    path = f"{tmp_path}/bare/bin{os.pathsep}{os.environ['PATH']}"
    done = run(compare[1:], env=os.environ | {"PATH": path})
    assert (done.returncode, done.stderr) == (1, "") and "+50.0%" in done.stdout


def test_a_closed_pipe_keeps_the_gates_status(compare):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(compare, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


def test_a_full_standard_output(compare):
    with Path("/dev/full").open("w") as full:
        done = run(compare, stdout=full)
    assert done.returncode == 2
    assert done.stderr == "clbench-track: cannot write to standard output: No space left on device\n"


def test_a_write_that_fails_halfway_leaves_the_earlier_file(compare):
    Path("out").mkdir()
    Path("out/gate.json").write_text("earlier")
    done = run([*compare, "--format=json", "--output=out/gate.json"], preexec_fn=tiny_disk)
    assert (done.returncode, done.stderr) == (
        2,
        "clbench-track: cannot write out/gate.json: File too large\n",
    )
    assert [path.read_text() for path in Path("out").iterdir()] == ["earlier"]


def test_record_on_a_full_disk_keeps_earlier_results(track, monkeypatch):
    arguments = "record", f"--executable={fake('bench', {'a': 1})}", "--runs=1"
    folder = Path(track(*arguments).out.strip())
    earlier = {path: path.read_bytes() for path in folder.iterdir()}
    write_bytes = Path.write_bytes

    def fill_up(path, data):
        write_bytes(path, data[:10])
        write_bytes(Path("/dev/full"), data)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    outcome = track(*arguments)
    assert outcome.status == 2 and "No space left on device" in outcome.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == earlier


def test_record_needs_no_writable_home(track):
    command = [*TRACK, "record", f"--executable={fake('bench', {'a': 1})}", "--runs=1"]
    done = run(command, env=os.environ | {"XDG_CACHE_HOME": "/dev/null/cache", "TMPDIR": str(Path.cwd())})
    assert (done.returncode, done.stdout) == (0, "results/fake-gpu/unknown\n")


def test_a_decimal_comma_locale_with_a_legacy_encoding(compare, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    german = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    assert run(["locale", "decimal_point"], env=german).stdout == ",\n"
    text = run([*compare, "--threshold=2.5"], env=german, encoding="utf-8").stdout
    assert "151 µs  +50.0%" in text
    document = json.loads(run([*compare, "--format=json"], env=german).stdout)
    assert document["geomean_change"] == pytest.approx(0.5)

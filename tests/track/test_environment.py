"""The tools as real processes, in unfriendly surroundings."""

import json
import os
import resource
import signal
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


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/stderr", "/dev/fd/3", "/proc/self/fd/1", "log"])
def test_output_to_an_open_log_joins_what_others_write(compare, name):
    script = '{ echo earlier; "$@"; echo later; } > log 2>&1 3>&1'
    run(["sh", "-c", script, "sh", *compare, "--format=csv", f"--output={name}"])
    first, header, row, last = Path("log").read_text().splitlines()
    assert (first, last) == ("earlier", "later") and header.startswith("name,") and "slower" in row


def test_output_to_a_log_of_its_own_is_appended(compare):
    Path("log").write_text("earlier\n")
    done = run(["sh", "-c", '"$@" 3>> log', "sh", *compare, "--format=csv", "--output=/dev/fd/3"])
    assert Path("log").read_text().startswith("earlier\nname,") and "+50.0%" in done.stdout


def test_a_signal_ends_the_wait_for_a_pipes_reader(compare):
    os.mkfifo("pipe")
    with subprocess.Popen([*compare, "--output=pipe"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()  # the text table comes first
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 130


def test_a_replaced_file_keeps_its_permissions(track):
    Path("gate.md").touch(0o600)
    track("compare", *[write_side("runs", {"a": 1})] * 2, "--output=gate.md")
    assert Path("gate.md").stat().st_mode & 0o777 == 0o600 and Path("gate.md").read_text()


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

    monkeypatch.setattr(os, "fsync", lambda _: Path("/dev/full").write_text("no room"))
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

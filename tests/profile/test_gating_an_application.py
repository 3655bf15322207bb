"""`record` and `ab` on the example, at a size that takes no time."""

import json
import shutil
from pathlib import Path

import pytest
from track_projects import ROOT, git

from clbench_track.base.names import short_name
from clbench_track.results.read.files import read_results

TOTAL = "diffuse/total/manual_time"
# No time can pass this, so the verdicts do not depend on the machine.
COUNTS_ALONE = 'threshold = 1e9\n[counters]\nlaunches = { better = "lower", threshold = 0 }\n'


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def configure(**keys):
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    Path("clbench-track.toml").write_text("".join(lines))


@pytest.fixture
def example(track, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/application", Path("my heat").absolute()))
    edit("kernels/plate.h", "SIDE 1024", "SIDE 64")
    with Path("clbench-track.toml").open("a") as config:
        config.write(COUNTS_ALONE)
    git(".", "init", "--quiet")
    git(".", "add", "--all")
    git(".", "commit", "--quiet", "--message=first")


def test_ab_runs_each_side_on_its_own_files(track, example):
    edit("kernels/plate.h", "STEPS 100", "STEPS 102")
    done = track("ab", "HEAD", "--max-runs=3", "--keep=../kept", "--format=json")
    failing = {row["name"] for row in json.loads(done.out)["benchmarks"] if row["regression"]}
    assert done.status == 1 and "diffuse/total [launches]" in failing
    # The header reaches the kernel through -I, two files down.
    old, young = (
        {run.rows[TOTAL].commands[0].code for run in read_results(Path("../kept", s))}
        for s in ("base", "new")
    )
    assert len(old) == len(young) == 1 and old != young


def test_ab_fails_on_a_side_that_fails(track, example):
    edit("kernels/diffuse.cl", "0.25f", "quarter")
    done = track("ab", "HEAD")
    assert done.status == 1 and "now fails: the application exited with status 1" in done.out
    assert "cannot build kernels/diffuse.cl" in done.err
    done = track("ab", ".", "HEAD")
    assert done.status == 2 and "the working tree gives nothing to compare with" in done.err


def test_the_device_is_checked_against_the_one_that_the_application_chose(track, application):
    configure(command=f"{application} count 3")
    assert track("record", "--runs=1").status == 0
    (run,) = read_results(Path("results"))
    for device in (run.context["device_type"], run.device[:5].upper()):
        assert track("record", "--runs=1", f"--device={device}").status == 0
    done = track("record", "--runs=1", "--device=gpu" if "cpu" in run.context.values() else "--device=cpu")
    assert done.status == 2 and f"the application ran on {run.device}" in done.err
    assert len(read_results(Path("results"))) == 3


def test_a_first_application_has_no_baseline_and_its_output_stays_in_the_log(track, application):
    git(".", "init", "--quiet")
    git(".", "commit", "--quiet", "--allow-empty", "--message=first")
    configure(command="sh run.sh")
    for script, status in ((f"{application} count 3", 0), ("echo hunter2 >&2; exit 3", 2)):
        Path("run.sh").write_text(script)
        done = track("ab", "HEAD", "--format=markdown")
        assert done.status == status and ("no baseline: BASE does not run" in done.out) == (status == 0)
    Path("run.sh").write_text(f"{application} count 3")
    git(".", "add", "run.sh")
    git(".", "commit", "--quiet", "--message=second")
    Path("run.sh").write_text("echo hunter2 >&2; exit 3")
    done = track("ab", "HEAD", "--format=markdown")
    assert done.status == 1 and "hunter2" in done.err and "hunter2" not in done.out


def test_record_keeps_commits_edits_and_arguments_apart(track, example):
    def record(*more):
        done = track("record", "--runs=1", *more)
        assert done.status == 0, done.err
        return Path(done.out.strip())

    clean = record()
    assert clean.name == git(".", "rev-parse", "HEAD")
    assert record("--filter=^diffuse/") == clean
    assert {len(run.rows) for run in read_results(clean)} == {7, 2}
    assert record("--", "an argument") != clean
    with Path("heat.c").open("a") as source:
        source.write("// an edit\n")
    (run,) = read_results(record())
    assert run.commit.endswith("-dirty") and run.context["build_id"]
    assert "diffuse/global:64x64/local:64x1" in map(short_name, run.rows)


@pytest.mark.parametrize(
    ("keys", "arguments", "message"),
    [
        ({"command": "true"}, ["record"], "no OpenCL command was seen"),
        ({"command": "echo no licence; exit 3"}, ["record"], "status 3\nno licence"),
        ({"command": "sleep 600"}, ["record", "--stall-limit=0.1"], "within --stall-limit, and was killed"),
        ({"command": "true"}, ["record", "--timeout=5"], "go after --"),
        ({"command": "true"}, ["record", "--device=0:0"], "chooses its own device"),
        ({"command": "true"}, ["record", "--filter=("], "not a regular expression"),
        ({"command": "true"}, ["ab", "/bin/true", "/bin/true"], "give revisions"),
        ({"command": "true", "executable": "a"}, ["record"], "not both"),
    ],
)
def test_refusals(track, keys, arguments, message):
    configure(**keys)
    done = track(*arguments)
    assert done.status == 2 and message in done.err


def test_a_command_may_not_name_the_working_tree(track, example):
    configure(command=f"'{Path.cwd()}/heat'")
    done = track("ab", "HEAD")
    assert done.status == 2 and "both sides would use its files" in done.err

"""`record` and `ab` on the example, at a size that takes no time."""

import json
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from track_projects import ROOT, git, wait_until

from clbench_track.base.names import short_name
from clbench_track.results.read.files import read_results
from clbench_track.subjects.application import application as subject
from clbench_track.subjects.application import descendants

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


@pytest.fixture
def script(track, application):
    """Commits a project that runs the `base` script, and leaves the `new` one in the working tree."""

    def make(base, new, **keys):
        configure(**{"command": "sh run.sh", "threshold": 1e9, **keys})
        Path("run.sh").write_text(base.replace("APP", str(application)))
        git(".", "init", "--quiet")
        git(".", "add", "--all")
        git(".", "commit", "--quiet", "--message=first")
        Path("run.sh").write_text(new.replace("APP", str(application)))

    return make


def has_no_doubt(done):
    """On a busy machine one round may leave a row undecided, which is no doubt about the results."""
    return re.match(r"PASS|UNDECIDED: no regression found, but \d+ rows? ", done.out.splitlines()[-1])


def test_other_results_are_a_doubt_and_check_gives_the_verdict(track, script):
    script("APP solve 4 100 > out", "APP solve 4 101 > out")
    done = track("ab", "HEAD", "--max-runs=1", "--keep=../kept")
    assert done.status == 0 and "UNDECIDED: no regression found, but NEW's results differ" in done.out
    assert "With the driver's cache empty, building programs took" in done.out
    assert "results differ" in track("compare", "../kept/base", "../kept/new").out

    configure(command="sh run.sh", threshold=1e9, check='cmp "$1/out" "$2/out"')
    done = track("ab", "HEAD", "--max-runs=1")
    assert done.status == 1 and "its output is wrong: `check` exited with status 1" in done.out
    assert "out differ" in done.err and "out differ" not in done.out

    Path("check.sh").write_text('test -s "$1/out" && test -s "$2/out" && test "$1" != "$2"')
    configure(command="sh run.sh", threshold=1e9, check="sh check.sh")
    assert has_no_doubt(track("ab", "HEAD", "--max-runs=1", "--fail-on=unverified"))


def test_results_that_base_does_not_repeat_are_no_doubt(track, script):
    script("APP solve 4 $$", "APP solve 4 $$ # edited")
    done = track("ab", "HEAD", "--max-runs=1")
    assert has_no_doubt(done) and "they vary from run to run" in done.out


@pytest.mark.parametrize(
    ("work", "edited", "same"),
    [
        ("cat data.txt", "other.txt", True),
        ("cat data.txt", "data.txt", False),
        ("echo $$ > log", "README", True),
        ("cat README", "README", False),
    ],
)
def test_the_sides_run_the_same_files_unless_an_edit_may_reach_one(track, script, work, edited, same):
    script(*[f"{work}; APP count 1"] * 2)
    Path(edited).write_text("An edit.")
    kept = Path.cwd().with_suffix(".kept")
    assert track("ab", "HEAD", "--max-runs=1", f"--keep={kept}").status == 0
    (mark,) = {run.context.get("same_files_id") for run in read_results(kept)}
    assert bool(mark) == same


def test_new_is_stopped_once_it_takes_far_longer_than_base(track, script, monkeypatch):
    monkeypatch.setattr(subject, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(subject, "_PATIENCE_FACTOR", 1)
    script("APP count 1", "APP solve 9999999999")
    done = track("ab", "HEAD")
    assert done.status == 1 and "now fails: the application had not ended after" in done.out


def test_each_of_several_commands_has_its_rows(track, application):
    Path("clbench-track.toml").write_text(
        f"[command]\nfew = '{application} count 2'\nmany = '{application} count 5'"
    )
    assert track("record", "--runs=1").status == 0
    (run,) = read_results(Path("results"))
    rows = {short_name(name): row for name, row in run.rows.items()}
    assert [rows[f"bump/total/command:{name}"].launches for name in ("few", "many")] == [2, 5]
    assert {"whole-run/wall/command:many", "program-builds/cold/command:few"} <= rows.keys()


@pytest.mark.parametrize(("named", "caches"), [("other", "cold warm warm"), ("cold", "cold warm cold warm")])
def test_builds_are_cold_once_or_in_every_run_if_that_is_gated(track, application, named, caches):
    command = f'{{ mkdir "$CUDA_CACHE_PATH/new" && echo cold || echo warm; }} >> log; {application} count 1'
    Path("clbench-track.toml").write_text(f"command = '{command}'\nthresholds = {{ 'builds/{named}' = 20 }}")
    assert track("record", "--runs=2").status == 0
    assert Path("log").read_text().split() == caches.split()
    colds = ["program-builds/cold/manual_time" in run.rows for run in read_results(Path("results"))]
    assert sum(colds) == caches.count("cold")


def test_record_leaves_no_process_behind(track, application, monkeypatch):
    monkeypatch.setattr(descendants, "_PATIENCE_SECONDS", 0.1)
    configure(command=f"{application} count 1; setsid sleep 600 & echo $! >> pids")
    assert track("record", "--runs=1").status == 0
    (run,) = read_results(Path("results"))
    assert "1 process outlived" in run.rows["whole-run/wall/manual_time"].unmeasured

    def has_ended(pid):
        with suppress(OSError):
            return not Path("/proc", pid, "cmdline").read_bytes()
        return True

    wait_until(lambda: all(map(has_ended, Path("pids").read_text().split())))


def test_record_keeps_commits_edits_and_arguments_apart(track, example):
    def record(*more):
        done = track("record", "--runs=1", *more)
        assert done.status == 0, done.err
        return Path(done.out.strip())

    clean = record()
    assert clean.name == git(".", "rev-parse", "HEAD")
    assert record("--filter=^diffuse/") == clean
    assert {len(run.rows) for run in read_results(clean)} == {11, 2}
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
        ({"command": "sleep 600"}, ["record", "--timeout=0.1"], "had not ended after 0.1 s"),
        ({"command": ["true", 1]}, ["record"], "a list of them"),
        ({"executable": "a", "check": "true"}, ["record"], "it needs command"),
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

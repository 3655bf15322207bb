import json
import random
from functools import partial
from pathlib import Path

import pytest
from track_projects import TRACK, Project, calls, fake, git

from clbench_track.results.read.files import read_results


def rows(outcome):
    return {row["name"]: (row["verdict"], row["new_runs"]) for row in json.loads(outcome.out)["benchmarks"]}


@pytest.fixture
def project(track, monkeypatch):
    project = Project("my projéct", subfolder="gpu")
    project.commit({"a": 100})
    monkeypatch.chdir(project.home)
    return project


def test_extra_rounds_go_only_to_undecided_rows(track):
    steady = {"same": 100, "noisy": [70, 140, 100], "Peak/noisy": [70, 140, 100]}
    base = fake("base", steady | {"slow": 100, "breaks": 100, "gone": 1})
    new = fake("new", steady | {"slow": 120, "breaks": "crash", "come": 1})
    outcome = track("ab", base, new, "--max-runs=5", "--format=json", "--keep=kept")
    assert rows(outcome) == {
        "breaks": ("failed", 0),
        "slow": ("slower", 3),
        "noisy": ("inconclusive", 5),
        "Peak/noisy": ("same", 1),
        "gone": ("missing", 0),
        "same": ("same", 3),
        "come": ("added", 1),
    }
    assert outcome.status == 1 and "Stopped at --max-runs=5" in outcome.out
    assert [len(read_results(Path("kept", side))) for side in ("base", "new")] == [5, 5]
    assert track("compare", "kept/base", "kept/new").status == 1
    assert "already holds files" in track("ab", base, new, "--keep=kept").err


def test_the_order_is_random_within_each_round(track, monkeypatch):
    noisy = {"a": [70, 140, 100]}
    monkeypatch.setattr(random, "Random", partial(random.Random, 1))
    track("ab", fake("base", noisy), fake("new", noisy), "--max-runs=5")
    order = [Path(call["plan"]).stem for call in calls()]
    assert set(zip(order[::2], order[1::2], strict=True)) == {("base", "new"), ("new", "base")}


def test_the_budget_stops_a_process_without_blaming_its_benchmark(track):
    outcome = track(
        "ab", fake("base", {"a": 100}), fake("new", {"a": [100, "hang"]}), "--budget=1", "--format=json"
    )
    assert (outcome.status, rows(outcome)) == (0, {"a": ("same", 1)})


def test_a_slowdown_that_the_budget_left_undecided_is_no_pass(track):
    sides = fake("base", {"a": [100, 30]}), fake("new", {"a": [90, 300]})
    outcome = track("ab", *sides, "--max-runs=2")
    assert outcome.status == 3 and outcome.out.splitlines()[-1].startswith("UNSETTLED")
    assert 'failures="1"' in track("ab", *sides, "--max-runs=2", "--format=junit").out
    assert track("ab", *sides, "--max-runs=2", "--accept=a").status == 0
    assert track("ab", *sides, "--max-runs=2", "--bisect").status == 125


@pytest.mark.parametrize("role", ["kernel", "ceiling"])
def test_a_row_that_vanishes_fails_until_that_is_accepted(track, role):
    base = fake("base", {"a": 100, "b": 100}, facts={"b": {"role": role}})
    new = fake("new", {"a": 100}, facts={})
    outcome = track("ab", base, new)
    assert outcome.status == 1 and "FAIL: 1 row is missing" in outcome.out
    outcome = track("ab", base, new, "--accept=^b$")
    assert outcome.status == 0 and "PASS: no regression found; 1 removal accepted" in outcome.out
    Path("clbench-track.toml").write_text('ignore = ["b"]')
    assert track("ab", base, new).status == 0


def test_revisions_are_built_apart_from_the_working_tree(track, project):
    project.commit({"a": 100})
    project.commit({"a": 150})
    project.edit({"a": 1})

    def snapshot():
        return {path: path.read_bytes() for path in project.folder.rglob("*") if path.is_file()}

    before = snapshot()
    assert track("ab", "HEAD~2", "HEAD~1").status == 0
    slowed = track("ab", "HEAD~1", "HEAD")
    assert slowed.status == 1 and "+50.0%" in slowed.out
    assert "Reusing the build of HEAD~1" in slowed.err and "leaves out your uncommitted edits" in slowed.err
    assert snapshot() == before


def test_the_working_tree_is_the_default_new_side(track, project):
    project.edit({"a": 200})
    assert track("ab", "HEAD", "--max-runs=1").status == 1
    project.edit({"a": 100.1})
    assert track("ab", "HEAD", ".", "--max-runs=1").status == 0
    Path("broken").touch()
    outcome = track("ab", "HEAD")
    assert outcome.status == 2 and "does not build" in outcome.err and "error: oops" in outcome.err
    Path("broken").unlink()
    Path("plan").unlink()
    assert "does not build" in track("ab", "HEAD").err


def test_a_shallow_clone_and_the_projects_own_thresholds(track, project, monkeypatch):
    project.commit({"a": 100})
    config = Path("clbench-track.toml")
    config.write_text(config.read_text() + "threshold = 50\n")
    project.commit({"a": 120})
    git(project.folder.parent, "clone", "--quiet", "--depth=2", project.folder.as_uri(), "shallow")
    monkeypatch.chdir(project.folder.parent / "shallow/gpu")
    assert rows(track("ab", "HEAD^1", "HEAD", "--max-runs=1", "--format=json")) == {"a": ("same", 1)}
    assert "a shallow clone may lack it" in track("ab", "HEAD~2", "HEAD").err


def test_a_configuration_kept_outside_the_repository_builds_from_its_top(track, project, tmp_path):
    config = tmp_path / "gate.toml"
    config.write_text('build = "cd gpu && sh build.sh"\nexecutable = "gpu/out/bench"\n')
    project.commit({"a": 200})
    assert track("ab", "HEAD~1", "HEAD", f"--config={config}", "--max-runs=1").status == 1


def test_bad_usage(track):
    base = fake("base", {"a": 1})
    Path("run.json").touch()
    for arguments, message in [
        (["main"], "in no git repository"),
        (["run.json"], "for results, use compare"),
        ([fake("other", {"b": 1})], "nothing in common"),
        ([base, "--device=cpu"], "no device matches"),
        ([base, "--output=run.json/x.md"], "cannot write to run.json"),
    ]:
        outcome = track("ab", base, *arguments)
        assert (outcome.status, calls()) == (2, []) and message in outcome.err
    elsewhere = track("ab", base, fake("elsewhere", {"a": 1}, context={"device": "Other"}))
    assert elsewhere.status == 2 and "different devices" in elsewhere.err


@pytest.mark.parametrize(
    ("new", "flags", "status"),
    [
        ({"a": "wrong"}, [], 125),
        ({"b": 1}, [], 125),
        ({"a": 100}, [], 0),
        ({"a": 104}, [], 125),
        ({"a": 100}, ["--device=cpu"], 128),
        ({"a": 100}, ["--threshold=x"], 128),
    ],
)
def test_bisect_statuses(track, new, flags, status):
    assert (
        track("ab", fake("base", {"a": 100}), fake("new", new), "--bisect", "--max-runs=1", *flags).status
        == status
    )


def test_git_bisect_finds_the_slow_commit_past_one_that_does_not_build(project):
    good = git(project.folder, "rev-parse", "HEAD")
    history = [(100, False), (100, False), (100, True), (100, False), (200, False), (200, False)]
    commits = [project.commit({"a": time}, broken) for time, broken in history]
    git(project.folder, "bisect", "start", "HEAD", good)
    log = git(
        project.folder,
        "bisect",
        "run",
        *TRACK,
        "ab",
        good,
        "HEAD",
        "--bisect",
        "--config=gpu/clbench-track.toml",
    )
    assert f"{commits[4]} is the first bad commit" in log
    assert f"git bisect skip {commits[2]}" in git(project.folder, "bisect", "log")

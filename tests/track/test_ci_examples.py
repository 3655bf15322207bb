"""Runs the shell commands of the two example workflows on a small project."""

import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from track_projects import ROOT, Project

from clbench_track.read import read_runs

CPU_ONLY = [{"index": "0:0", "name": "CPU", "type": "cpu", "device_id": "1"}]


def github_job(name):
    """Each command, and whether it still runs after a failure."""
    job = yaml.safe_load((ROOT / "examples/ci/github-actions.yml").read_text())["jobs"][name]
    commands = [(step["run"], "if" in step) for step in job["steps"] if "run" in step]
    return commands, job["steps"][-1]["with"]["path"]


def gitlab_job(name):
    jobs = yaml.safe_load((ROOT / "examples/ci/gitlab-ci.yml").read_text())
    job = jobs[f"benchmark-{name}"]
    commands = jobs[job["extends"]]["before_script"] + job["script"]
    return [(command, False) for command in commands], job["artifacts"]["paths"][0]


def run_job(job, new_time, **plan):
    """Returns the job's status and its artifact folder."""
    project = Project("project")
    tools = project.folder / "tools"
    tools.mkdir()
    (tools / "track").symlink_to(ROOT / "tools/track")
    (tools / "install-deps").symlink_to("/bin/true")  # the tests already have what it installs
    base = project.commit({"a": 100}, **plan)
    project.commit({"a": new_time}, **plan)
    variables = {
        "GITHUB_STEP_SUMMARY": str(Path("summary.md").absolute()),
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": base,
    }
    commands, artifact = job
    status = 0
    for command, always in commands:
        if always or not status:
            done = subprocess.run(["bash", "-ec", command], cwd=project.folder, env=os.environ | variables)
            status = status or done.returncode
    return status, project.folder / artifact


@pytest.mark.parametrize(("time", "status", "closing"), [(100, 0, "**PASS"), (150, 1, "**FAIL")])
def test_github_gate(track, time, status, closing):
    result, artifact = run_job(github_job("gate"), time)
    summary = Path("summary.md").read_text()
    assert (result, len(read_runs(artifact))) == (status, 6)
    assert "| Benchmark |" in summary and closing in summary


@pytest.mark.parametrize("job", [github_job, gitlab_job])
def test_a_large_slowdown_fails_the_job_even_if_it_is_left_undecided(track, job):
    commands, artifact = job("gate")
    hurried = [(command.replace("--budget=15m", "--max-runs=2"), always) for command, always in commands]
    assert run_job((hurried, artifact), [90, 400])[0] == 1


def test_gitlab_gate(track):
    status, artifact = run_job(gitlab_job("gate"), 150)
    assert (status, ElementTree.parse(artifact / "junit.xml").getroot().get("failures")) == (1, "1")


@pytest.mark.parametrize("job", [github_job, gitlab_job])
def test_record_jobs(track, job):
    status, artifact = run_job(job("record"), 100)
    assert (status, len(read_runs(artifact))) == (0, 6)


@pytest.mark.parametrize("job", [github_job, gitlab_job])
@pytest.mark.parametrize("name", ["gate", "record"])
def test_a_missing_gpu_fails_the_job(track, job, name):
    assert run_job(job(name), 100, devices=CPU_ONLY)[0] == 2

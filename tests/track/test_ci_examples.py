"""Runs the GitHub Action and the GitLab example against a bare repository and a stand-in for each API."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from functools import reduce
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from track_projects import ROOT, Project, calls, git
from track_services import TOKEN, service

from clbench_track.cli import build_parser
from clbench_track.results.read.files import read_results

IN_CONTAINER = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
CPU_ONLY = [{"index": "0:0", "name": "CPU", "type": "cpu", "device_id": "1"}]
STORE = "benchmark-results"


class Forge:
    """A project whose main branch is slower than where the branch `topic` left it."""

    def __init__(self, api):
        self.api, self.project = api, Project("project")
        self.tools = Path("action/tools").absolute()
        self.tools.mkdir(parents=True)
        shutil.copy(ROOT / "tools/github-action", self.tools)
        (self.tools / "track").symlink_to(ROOT / "tools/track")
        (self.tools / "install-deps").symlink_to("/bin/true")  # the tests already have what it installs
        (self.project.folder / "tools").symlink_to(self.tools)
        self.prepare = lambda work: None  # what the job does between its checkout and its commands
        self.git("switch", "--create", "main")
        self.fork_point = self.project.commit({"a": 100})
        self.git("branch", "topic")
        self.tip = self.project.commit({"a": 200})
        git(".", "clone", "--bare", "project", "server.git")

    def git(self, *arguments):
        return git(self.project.folder, *arguments)

    def propose(self, time=None, **plan):
        """Adds a commit to `topic`, and returns it and its merge into main."""
        self.git("switch", "topic")
        self.git("commit", "--allow-empty", "--message=words")
        head = self.project.commit({"a": time}, **plan) if time else self.git("rev-parse", "HEAD")
        self.git("switch", "--detach", "main")
        self.git("merge", "--no-ff", "--strategy-option=theirs", "--message=merge", "topic")
        self.api.tip = head
        return head, self.git("rev-parse", "HEAD")

    def run(self, commit, commands, variables):
        """In a fresh clone. Returns the first failure's status."""
        self.git("push", "--force", "../server.git", f"{commit}:refs/heads/job")
        self.work = Path(tempfile.mkdtemp(dir=".")).absolute()
        git(".", "clone", "--single-branch", "--branch=job", "server.git", self.work)
        self.prepare(self.work)
        outside = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "GITLAB_", "CI_"))}
        environment = outside | {"no_proxy": "127.0.0.1"} | {k: str(v) for k, v in variables.items()}
        statuses = [subprocess.run(["bash", "-ec", c], cwd=self.work, env=environment) for c in commands]
        return next((done.returncode for done in statuses if done.returncode), 0)

    def github(self, commit, event="push", head=None, origin="own/project", ref="main", env=(), **inputs):
        """Runs the action's own step. Returns its status and its outputs."""
        action = yaml.safe_load((ROOT / "action.yml").read_text())
        payload = {"repository": {"default_branch": "main"}}
        if event.startswith("pull_request"):
            source = {"sha": head, "repo": {"full_name": origin}}
            payload["pull_request"] = {"number": 7, "base": {"sha": self.tip}, "head": source}
        payload["merge_group"] = {"base_sha": self.tip} if event == "merge_group" else None
        if event == "workflow_run":
            fork = {"owner": {"login": "fork"}}
            payload[event] = {
                "event": "pull_request",
                "head_sha": head,
                "head_branch": "topic",
                "head_repository": fork,
            }
        defaults = {name: about["default"] for name, about in action["inputs"].items()}
        context = {"github": {"event": payload}, "inputs": defaults | {"token": TOKEN} | inputs}

        def value(expression):
            keys = re.fullmatch(r"\$\{\{ (\S+) }}", expression)[1].split(".")
            return reduce(lambda within, key: (within or {}).get(key), keys, context) or ""

        files = {name: Path(name).absolute() for name in ("EVENT_PATH", "OUTPUT", "STEP_SUMMARY")}
        for name, path in files.items():
            path.write_text(json.dumps(payload) * (name == "EVENT_PATH"))
        given = files | {"EVENT_NAME": event, "REF": f"refs/heads/{ref}", "REPOSITORY": "own/project"}
        given |= {"API_URL": self.api.url, "ACTION_PATH": self.tools.parent, "SHA": commit}
        step = action["runs"]["steps"][0]
        variables = {f"GITHUB_{name}": text for name, text in given.items()} | {"RUNNER_TEMP": Path.cwd()}
        variables |= {name: value(text) for name, text in step["env"].items()} | dict(env)
        status = self.run(commit, [step["run"]], variables)
        return status, dict(line.split("=", 1) for line in files["OUTPUT"].read_text().splitlines())

    def gitlab(self, commit, name, **variables):
        jobs = yaml.safe_load((ROOT / "examples/ci/gitlab-ci.yml").read_text())
        commands = (
            jobs[".benchmarks"]["before_script"] + jobs[name]["script"] + jobs[name].get("after_script", [])
        )
        request = {"IID": 7, "PROJECT_ID": 3, "DIFF_BASE_SHA": self.fork_point} | variables
        given = {"GPU": "gpu", "GITLAB_TOKEN": TOKEN, "CI_JOB_TOKEN": TOKEN, "CI_PROJECT_URL": "../server"}
        given["CI_API_V4_URL"] = f"{self.api.url}/api/v4"
        return self.run(commit, commands, given | {f"CI_MERGE_REQUEST_{k}": v for k, v in request.items()})

    def verdicts(self):
        return [re.findall(r"\*\*(\w+)", comment["body"])[-1] for comment in self.api.comments]


@pytest.fixture
def forge(track):
    with service() as api:
        yield Forge(api)


def test_a_pull_request_keeps_one_comment_through_a_failure_a_breakdown_and_a_pass(forge):
    for time, broken, status, verdict in [
        (300, False, 1, "FAIL"),
        (300, True, 2, "The"),
        (200, False, 0, "PASS"),
    ]:
        head, merged = forge.propose(time, broken=broken)
        result, outputs = forge.github(merged, "pull_request", head)
        assert (result, forge.verdicts()) == (status, [verdict])
    assert len(read_results(Path(outputs["results"]))) == 6
    body = forge.api.comments[0]["body"]
    assert body.endswith(Path("STEP_SUMMARY").read_text())
    assert all(commit in body for commit in (forge.tip, head, merged)) and "HEAD" not in body


@pytest.mark.parametrize("checked_out", ["merged", "head"])
def test_a_pull_request_is_not_blamed_for_its_target(forge, checked_out):
    head, merged = forge.propose()
    assert forge.github(merged if checked_out == "merged" else head, "pull_request", head)[0] == 0
    assert "faster" not in forge.api.comments[0]["body"]


@pytest.mark.parametrize("inputs", [{"origin": "a/fork"}, {"token": "read-only"}])
def test_without_the_right_to_comment_the_summary_has_the_verdict(forge, inputs):
    head, merged = forge.propose(300)
    assert forge.github(merged, "pull_request", head, **inputs)[0] == 1
    assert (forge.api.comments, bool(forge.api.requests)) == ([], "token" in inputs)
    assert "**FAIL" in Path("STEP_SUMMARY").read_text()


def test_a_large_slowdown_fails_though_undecided_and_inputs_stay_text(forge):
    head, merged = forge.propose([180, 800])
    inputs = {"options": "--max-runs=2\n  --filter=a|$(touch x) *\n", "name": "`touch x` <b>/-->"}
    status, outputs = forge.github(merged, "pull_request", head, **inputs)
    assert (status, outputs["artifact"]) == (3, "clbench-gate--touch-x---b-----")
    assert not (forge.work / "x").exists()
    assert forge.api.comments[0]["body"].count("-->") == 1


def test_the_input_simulate_takes_the_place_of_the_gpu(forge):
    (forge.tools / "install-deps").unlink()
    (forge.tools / "track").unlink()
    for tool in ("install-deps", "track"):
        (forge.tools / tool).write_text(f'#!/bin/sh\necho "$*" >>"{Path.cwd()}/asked"\n')
        (forge.tools / tool).chmod(0o755)
    assert forge.github(forge.tip, steps="install record", simulate="h100")[0] == 0
    assert Path("asked").read_text() == f"run simulate\nrecord --store={STORE} --device=cpu --simulate=h100\n"


def test_the_default_branch_is_recorded_and_drawn(forge):
    options = "--threshold=3\n--max-runs\n4\n--strict\n--runs=1"
    forge.prepare = lambda work: git(work, "remote", "remove", "origin")
    assert forge.github(forge.tip, steps="record", options=options, env=IN_CONTAINER) == (0, {})
    assert forge.tip in git(forge.work, "ls-tree", "-r", STORE)
    forge.prepare = lambda work: None
    assert forge.github(forge.fork_point, steps="record", options=options) == (0, {})
    failing = forge.project.commit({"a": 200, "b": "error"})
    status, outputs = forge.github(failing, options=options, env={"GITHUB_RUN_ATTEMPT": "2"})
    assert outputs["page-artifact"] == "github-pages-2" and Path(outputs["page"]).stat().st_mode & 0o5 == 0o5
    assert (status, git("server.git", "rev-list", "--count", STORE)) == (1, "2")
    assert forge.fork_point[:10] in Path(outputs["page"], "index.html").read_text()


def test_what_cannot_be_judged_is_refused(forge):
    head, merged = forge.propose()
    for event in ("issue_comment", "pull_request_target", "pull_request_review", "workflow_run", "release"):
        assert forge.github(forge.tip, event) == (2, {})
    for inputs in ({"ref": "topic"}, {"steps": "recrod"}, {"steps": ""}, {"steps": "gate"}):
        assert forge.github(forge.tip, **inputs) == (2, {})
    assert forge.github(merged, "pull_request", head, steps="record") == (2, {})
    assert forge.github(merged, "pull_request", head, steps="install page") == (0, {})
    assert forge.github(merged, "workflow_dispatch", env={"GITHUB_SHA": forge.tip}) == (2, {})
    assert forge.github(forge.tip, "merge_group")[0] == forge.github(forge.tip, "pull_request", head)[0] == 2
    assert forge.verdicts() == ["The"]
    forge.prepare = lambda work: (work / "build.sh").write_text("")
    assert forge.github(forge.tip) == (2, {})
    assert calls() == []


def test_each_command_is_spared_exactly_the_options_that_only_the_other_takes():
    ab, record = (
        {name for name in build_parser(c)[1]._option_string_actions if name.startswith("--")}
        for c in ("ab", "record")
    )
    lists = dict(re.findall(r"only_for_(\w+)=\((.*)\)", (ROOT / "tools/github-action").read_text()))
    assert (set(lists["ab"].split()), set(lists["record"].split())) == (ab - record, record - ab)


def test_a_merge_queue_is_gated_in_a_container(forge):
    _, merged = forge.propose(300)
    assert forge.github(merged, "merge_group", options="--runs=1", env=IN_CONTAINER)[0] == 1
    assert "**FAIL" in Path("STEP_SUMMARY").read_text() and not forge.api.requests


def test_a_forks_verdict_is_posted_by_a_trusted_job(forge):
    head, merged = forge.propose(300)
    _, outputs = forge.github(merged, "pull_request", head, origin="fork/project")
    verdict = f"{outputs['results']}/summary.md"
    assert forge.github(forge.tip, "workflow_run", head, verdict=verdict) == (0, {})
    assert forge.verdicts() == ["FAIL"]


def test_a_pull_requests_build_gets_no_token(forge):
    """The build notes its own variables, those of its ancestors in the job, and git's settings."""
    seen = Path("seen").absolute()
    forge.git("switch", "topic")
    with (forge.project.folder / "build.sh").open("a") as script:
        script.write(
            f'pid=$$; while [ "$pid" != {os.getpid()} ]; do cat /proc/$pid/environ >> {seen}\n'
            "  [ -z \"$GPU\" ] || break; pid=$(awk '/^PPid/ { print $2 }' /proc/$pid/status); done\n"
            f"cat {Path.cwd()}/tmp*/.git/config {Path.cwd()}/git-credentials-* >> {seen}\n"
        )
    head, merged = forge.propose(200)

    def persist(work):
        for file in (work / ".git/config", Path("git-credentials-1.config").absolute()):
            git(
                work,
                "config",
                f"--file={file}",
                "http.https://github.com/.extraheader",
                f"AUTHORIZATION: {TOKEN}",
            )

    forge.prepare = persist
    assert forge.github(merged, "pull_request", head, env={"GH_TOKEN": TOKEN})[0] == 0
    shutil.rmtree(".cache")
    forge.prepare = lambda work: git(work, "remote", "set-url", "origin", f"../{TOKEN}@server")
    assert forge.gitlab(merged, "benchmark-gate", TARGET_BRANCH_SHA=forge.tip) == 0
    text = seen.read_text(errors="replace")
    assert "GITHUB_EVENT_NAME=" in text and "GPU=" in text and "[remote" in text and TOKEN not in text


def test_the_store_is_pushed_with_the_actions_token(forge):
    ask = "printf 'url=https://github.com/own/project\\n' | git credential fill"
    (forge.tools / "track").unlink()
    (forge.tools / "track").write_text(f"#!/bin/sh\n{ask} > ../answer\n")
    (forge.tools / "track").chmod(0o755)
    assert forge.github(forge.tip, steps="record")[0] == 0
    assert f"password={TOKEN}\n" in Path("answer").read_text()


def test_a_missing_gpu_fails_the_job(forge):
    commit = forge.project.commit({"a": 200}, devices=CPU_ONLY)
    assert forge.github(commit, steps="record")[0] == forge.gitlab(commit, "benchmark-record") == 2


def test_gitlab_gates_against_the_targets_tip_where_that_is_merged_in(forge):
    _, merged = forge.propose()
    assert forge.gitlab(merged, "benchmark-gate", TARGET_BRANCH_SHA=forge.tip) == 0
    assert forge.verdicts() == ["PASS"]
    head, _ = forge.propose(150)
    assert forge.gitlab(head, "benchmark-gate", TARGET_BRANCH_SHA="") == 1
    assert forge.verdicts() == ["FAIL"]
    assert ElementTree.parse(forge.work / "benchmark-results/junit.xml").getroot().get("failures") == "1"


def test_gitlab_records_and_draws(forge):
    assert forge.gitlab(forge.tip, "benchmark-record") == forge.gitlab(forge.tip, "pages") == 0
    assert "6 processes" in (forge.work / "public/index.html").read_text()

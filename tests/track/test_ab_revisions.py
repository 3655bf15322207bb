"""What BASE and NEW name, and what `ab` says when it cannot have them."""

from pathlib import Path

import pytest
from track_projects import Project, fake, git

ONCE = "--max-runs=1"


@pytest.fixture
def project(track, monkeypatch):
    """On `topic`, which changes nothing, while `trunk` has since become faster."""
    project = Project("project")
    monkeypatch.chdir(project.folder)
    project.commit({"a": 200})
    git(project.folder, "branch", "--move", "trunk")
    git(project.folder, "branch", "topic")
    project.commit({"a": 100})
    git(project.folder, "switch", "--quiet", "topic")
    project.commit({"a": 200})
    return project


def test_a_branch_that_is_behind_is_told_of_the_merge_base(track, project):
    behind = track("ab", "trunk", ONCE)
    assert behind.status == 1 and "trunk has 1 commit that NEW lacks" in behind.out
    assert "clbench-track ab trunk...\n" in behind.out
    forked = track("ab", "trunk...", ONCE)
    assert forked.status == 0 and "NEW lacks" not in forked.out


def test_the_merge_base_is_with_new_and_not_with_head(track, project):
    git(project.folder, "switch", "--quiet", "trunk")
    for arguments in (["trunk...", "topic"], ["trunk...topic"], ["...topic"]):
        outcome = track("ab", *arguments, ONCE)
        assert outcome.status == 0 and "NEW   topic" in outcome.out


def test_a_trailer_accepts_a_slowdown_only_within_the_range_and_not_in_a_bisection(track, project):
    project.edit({"a": 400})
    git(project.folder, "commit", "--all", "--message=Be exact\n\nAccept-Slowdown: ^a$")
    assert track("ab", "trunk...", ONCE).status == 0
    assert track("ab", "HEAD~1", "HEAD", ONCE, "--bisect").status == 1
    project.edit({"a": 800})
    assert track("ab", "HEAD", ONCE).status == 1


def test_a_missing_revision_comes_with_the_likely_fix(track, project, monkeypatch, tmp_path):
    def complaint(name):
        outcome = track("ab", name)
        assert outcome.status == 2
        return outcome.err

    assert "BASE is empty" in complaint("") and "NEW is empty" in track("ab", "trunk", "").err
    assert "write BASE... for their merge base" in complaint("trunk..topic")
    assert "dereferences to tree type" in complaint("HEAD^{tree}")
    git(tmp_path, "clone", "--quiet", "--depth=1", project.folder.as_uri(), "ci")
    monkeypatch.chdir(tmp_path / "ci")
    assert "run `git fetch origin trunk:trunk`" in complaint("trunk")
    assert "run `git fetch origin trunk:refs/remotes/origin/trunk`" in complaint("origin/trunk...")
    git(Path(), "fetch", "--depth=1", "origin", "trunk:refs/remotes/origin/trunk")
    assert "did you mean origin/trunk?" in complaint("trunk")
    assert "shallow; run `git fetch --unshallow`" in complaint("origin/trunk...")


def test_a_repository_that_git_refuses_is_reported_in_gits_words(track, project, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")  # a CI image may trust every folder
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    for base in ("trunk", "trunk..."):
        outcome = track("ab", base, "HEAD")
        assert outcome.status == 2 and "safe.directory" in outcome.err
    assert track("ab", fake("one", {"a": 1}), fake("two", {"a": 1}), ONCE).status == 0

"""Each side of `ab` reads its own copy's files, however a flag spells their path."""

import os
from pathlib import Path

import pytest
from track_projects import Project, git

from clbench_track.cli import parse_arguments

# Before it runs the fake, the executable logs the first line of whatever `$READ` names, with its flags as
# variables: `--build-options=-I X` sets $include, and `--data=X` sets $data.
_READER = """#!/bin/sh
for flag; do
  case $flag in
    --data=*) data=${flag#*=} ;;
    --build-options=*) include=$(echo "${flag##*-I}" | xargs) ;;
  esac
done
eval "cat \\"$READ\\"" >>"$SEEN" || exit 2
"""


@pytest.fixture
def project(track, monkeypatch, tmp_path):
    project = Project("my project", "sub")
    wrapper = project.home / "wrapper"
    wrapper.write_text(_READER + wrapper.read_text())
    (project.home / "inc").mkdir()
    (project.home / "inc/shape.h").write_text("old\n")
    with (project.folder / ".gitignore").open("a") as ignored:
        ignored.write("*.bin\n")
    project.commit({"a": 100})
    (project.home / "inc/shape.h").write_text("new\n")
    monkeypatch.chdir(project.home)
    monkeypatch.setenv("SEEN", str(tmp_path / "seen"))
    return project


@pytest.fixture
def seen(track, monkeypatch):
    def run(read, *flags, status=0):
        monkeypatch.setenv("READ", read)
        done = track("ab", "HEAD", "--max-runs=1", *flags)
        assert done.status == status, done.err
        return set(Path(os.environ["SEEN"]).read_text().split())

    return run


@pytest.mark.parametrize(
    ("read", "flag"),
    [
        ("inc/shape.h", "--label=inc"),
        ("$include/shape.h", "--build-options=-DA=1 -Iinc"),
        ("$include/shape.h", '--build-options=-I "{home}/inc"'),
        ("$data", "--data={home}/inc/shape.h"),
        ("$data", "--data=../../my project/sub/inc/shape.h"),
    ],
)
def test_an_edit_reaches_only_its_own_side(project, seen, read, flag):
    assert seen(read, flag.format(home=project.home)) == {"old", "new"}


def test_a_flag_with_a_space_is_no_revision():
    mine, theirs = "--build-options=-DA -DB", "--data=a b"
    args = parse_arguments(["ab", mine, "--all", theirs, "main", "--new-flag", theirs, "--filter=x y"])
    assert (args.base, args.new, args.flags) == ("main", None, [mine, theirs])
    assert (args.new_flag, args.filter) == ([theirs], "x y")


def test_paths_start_from_the_users_folder(project, seen, monkeypatch):
    monkeypatch.chdir("inc")
    assert seen("$data", "--data=shape.h") == {"old", "new"}


@pytest.mark.parametrize("name", ["inc/big.bin", "untracked.json", "../../outside"])
def test_a_named_file_that_git_does_not_hold_is_the_users(project, seen, name, tmp_path):
    Path(name).write_text("mine\n")
    assert seen("$data", f"--data={name}") == {"mine"}
    assert not [path for path in (tmp_path / ".cache").rglob("*") if path.is_symlink()]


def test_a_file_that_only_new_has_is_not_lent_to_base(project, seen):
    Path("added").write_text("new\n")
    git(".", "add", "added")
    seen("$data", "--data=added", "--strict", status=3)  # there is no baseline


def test_ignored_files_are_absent_unless_shared(project, seen):
    Path("inc/big.bin").write_text("mine\n")
    seen("inc/big.bin", status=2)
    with Path("clbench-track.toml").open("a") as config:
        config.write('shared = ["inc"]\n')
    assert seen('inc/big.bin" "inc/shape.h') == {"mine", "old", "new"}

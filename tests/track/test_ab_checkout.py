"""`ab` builds what the user's own checkout would, from what their repository holds."""

import shutil
from pathlib import Path

import pytest
from track_projects import Project, git

from clbench_track.storage.checkouts.checkout import check_out
from clbench_track.storage.checkouts.source import at_commit, working_tree

POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"


def commit(folder, **files):
    folder = Path(folder).absolute()
    git(Path(), "init", "--quiet", folder)
    for name, text in files.items():
        (folder / name).write_text(text)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=change")
    return git(folder, "rev-parse", "HEAD")


def files_in(folder):
    return {
        str(path.relative_to(folder)): path.readlink() if path.is_symlink() else path.read_text()
        for path in folder.rglob("*")
        if ".git" not in path.parts and (path.is_symlink() or path.is_file())
    }


def copy_of(source):
    tree = Path("copy").absolute()
    shutil.rmtree(tree, ignore_errors=True)
    check_out(source, tree)
    return files_in(tree)


@pytest.fixture(autouse=True)
def local_upstreams(track, monkeypatch):
    """Git refuses by default a submodule whose address is a folder. An installed Git LFS is left out."""
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    for key, value in {"COUNT": "1", "KEY_0": "protocol.file.allow", "VALUE_0": "always"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{key}", value)


@pytest.fixture
def top():
    """A repository with a submodule that has one of its own. Neither upstream exists any more."""
    commit("leaf", f="leaf")
    commit("lib", f="lib")
    git("lib", "submodule", "add", "../leaf", "leaf")
    commit("lib")
    commit("top", f="top")
    git("top", "submodule", "add", "--name", "the.name", "../lib", "my lib")
    git("top", "submodule", "update", "--init", "--recursive")
    commit("top")
    for upstream in ("lib", "leaf"):
        shutil.rmtree(upstream)
    return Path("top").absolute()


def test_submodules_come_from_the_users_clones_even_if_unpushed_moved_or_removed(top):
    states = {commit(top): files_in(top)}
    commit(top / "my lib/leaf", f="never pushed")
    commit(top / "my lib")
    states[commit(top)] = files_in(top)
    git(top, "mv", "my lib", "moved")
    states[commit(top)] = files_in(top)
    git(top, "rm", "--force", "moved")
    states[commit(top)] = files_in(top)
    assert [len(files) for files in states.values()] == [5, 5, 5, 2]
    assert {name: copy_of(at_commit(top, name)) for name in states} == states


def test_a_linked_working_tree_uses_the_main_ones_submodules(top):
    git(top, "worktree", "add", "../linked")
    assert copy_of(working_tree(top.parent / "linked")) == files_in(top)


def test_no_setting_hides_an_edit_and_each_edit_changes_the_fingerprint(top):
    git(top, "config", "submodule.the.name.ignore", "all")
    git(top, "config", "status.showUntrackedFiles", "no")
    seen = [working_tree(top).fingerprint()]
    assert seen == [at_commit(top, git(top, "rev-parse", "HEAD")).fingerprint()]

    def check():
        source = working_tree(top)
        assert copy_of(source) == files_in(top) and source.fingerprint() not in seen
        seen.append(source.fingerprint())

    for name in ("my lib/leaf/f", "my lib/untracked"):
        (top / name).write_text("edited")
        check()
    commit(top / "my lib/leaf")
    check()
    for flag in ("assume-unchanged", "skip-worktree"):
        git(top, "update-index", f"--{flag}", "f")
        (top / "f").write_text(flag)
        check()
        git(top, "update-index", f"--no-{flag}", "f")
    git(top, "init", "--quiet", "newborn")
    (top / "newborn/f").write_text("not committed")
    check()
    shutil.rmtree(top / "my lib")
    check()


def test_a_link_that_replaces_a_folder_never_leads_the_copy_to_the_users_files():
    top, outside = Path("top").absolute(), Path("outside").absolute()
    for folder in (top / "data", outside):
        folder.mkdir(parents=True)
        (folder / "f").write_text(folder.name)
    commit(top)
    shutil.rmtree(top / "data")
    (top / "data").symlink_to(outside)
    assert copy_of(working_tree(top)) == {"data": outside}
    commit(top)
    (top / "data").unlink()
    (top / "data").mkdir()
    (top / "data/f").write_text("back")
    assert copy_of(working_tree(top)) == {"data/f": "back"}
    assert files_in(outside) == {"f": "outside"}


def test_the_repositorys_own_filters_and_tags_apply_and_its_hooks_do_not():
    top = Path("top").absolute()
    commit(top, **{".gitattributes": "*.bin filter=lfs\n"})
    # As Git LFS does, this keeps the content in the repository's folder and commits a pointer.
    store = '"$(git rev-parse --git-common-dir)/store"'
    git(top, "config", "filter.lfs.clean", f"cat > {store}; printf '{POINTER}'")
    git(top, "config", "filter.lfs.smudge", f"cat {store} || cat")
    source = at_commit(top, commit(top, **{"data.bin": "content"}))
    git(top, "tag", "v1")
    for hook in ("post-checkout", "post-index-change", "reference-transaction"):
        (top / ".git/hooks" / hook).write_text(f"#!/bin/sh\ntouch '{top}/hooked'\n")
        (top / ".git/hooks" / hook).chmod(0o755)
    assert copy_of(source) == {".gitattributes": "*.bin filter=lfs\n", "data.bin": "content"}
    assert git("copy", "describe", "--tags") == "v1" and not (top / "hooked").exists()


def test_a_missing_lfs_file_is_named_and_its_build_is_not_kept(track, monkeypatch):
    project = Project("project")
    commit(project.folder, **{".gitattributes": "*.bin filter=lfs\n", "data.bin": POINTER})
    project.commit({"a": 1})
    monkeypatch.chdir(project.folder)
    outcome = track("ab", "HEAD", "HEAD", "--max-runs=1")
    assert outcome.status == 0 and "Reusing" not in outcome.err
    assert "such as data.bin" in outcome.err and "git lfs fetch origin" in outcome.err


def test_a_submodule_that_was_never_cloned_is_fetched_only_if_the_build_needs_it(
    track, monkeypatch, tmp_path
):
    commit("lib", f="lib")
    project = Project("project")
    git(project.folder, "submodule", "add", "../lib", "lib")
    project.commit({"a": 1})
    (project.folder / "build.sh").write_text("cat lib/f || exit\n" + Path("project/build.sh").read_text())
    project.commit({"a": 1})
    git(tmp_path, "clone", "--quiet", "project", "clone")
    monkeypatch.chdir("clone")
    outcome = track("ab", "HEAD~1", "HEAD", "--max-runs=1")
    assert outcome.status == 0 and outcome.err.count("Fetching the submodule lib") == 1

    shutil.rmtree(tmp_path / "lib")
    assert track("ab", "HEAD~1", "HEAD~1", "--max-runs=1", "--rebuild").status == 0
    outcome = track("ab", "HEAD", "--rebuild")
    assert outcome.status == 2 and "of the submodule lib is not in your clone" in outcome.err
    assert "does not exist" in outcome.err  # git's own words

"""Copies a source into a folder of its own, from what the user's repository already holds.

That repository writes the files, so its filters (Git LFS, git-crypt), line ends and sparse patterns apply as
in the user's own checkout. The copy is a separate repository that borrows its objects. Unlike `git worktree`,
that leaves the user's repository as it was, runs none of its hooks, and leaves nothing to prune.
"""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.git import git, records, try_git
from clbench_track.storage.checkouts.source import SUBMODULE_MODE, Source

_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "index.sparse=false",
    "submodule.recurse=false",
    "lfs.skipDownloadErrors=true",  # the build may not need that file
)
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


@dataclass(frozen=True)
class Submodule:
    tree: Path  # the copy of the repository that holds it
    path: str
    commit: str

    def fetch(self) -> None:
        try:
            _git(self.tree, "submodule", "update", "--quiet", "--init", "--recursive", "--", self.path)
        except TrackError as error:
            raise TrackError(
                f"commit {self.commit[:10]} of the submodule {self.path} is not in your clone, and cannot be"
                f" fetched. Push it from where it was made, or fetch it into {self.path}.\n{error}"
            ) from None


@dataclass
class Gaps:
    """What a copy lacks."""

    submodules: list[Submodule] = field(default_factory=list)  # the user has not cloned these either
    pointers: list[Path] = field(default_factory=list)  # Git LFS files without their content


def check_out(source: Source, tree: Path) -> Gaps:
    gaps = Gaps()
    _copy(source, tree, gaps)
    return gaps


def _copy(source: Source, tree: Path, gaps: Gaps) -> None:
    tree.mkdir(parents=True, exist_ok=True)
    _borrow_history(source, tree)
    if source.commit:
        _git(tree, "update-ref", "--no-deref", "HEAD", source.commit)
        _ask(source.git_folder, tree, "read-tree", "--reset", "-u", source.commit)
    for line in records(tree, "ls-files", "-z", "--stage"):
        facts, _, path = line.partition("\t")
        mode, commit, _ = facts.split()
        if mode == SUBMODULE_MODE and path not in source.edits and path not in source.inner:
            _copy_submodule(source, Submodule(tree, path, commit), gaps)
    for name in (*source.edits, *source.inner):
        _remove(tree, name)
    for name in source.edits:
        _mirror(source.folder, tree, name)
    for name, inner in source.inner.items():
        _copy(inner, tree / name, gaps)
    gaps.pointers.extend(_lfs_pointers(tree))


def _borrow_history(source: Source, tree: Path) -> None:
    """Builds ask git for the commit and the nearest tag."""

    def ask(*arguments: str) -> str:
        return _ask(source.git_folder, tree, *arguments)

    object_format = ask("rev-parse", "--show-object-format")
    _git(tree, "init", "--quiet", "--template=", f"--object-format={object_format}")
    objects, shallow = (tree / ask("rev-parse", "--git-path", name) for name in ("objects", "shallow"))
    (tree / ".git/objects/info/alternates").write_bytes(os.fsencode(objects) + b"\n")
    if shallow.exists():
        shutil.copy(shallow, tree / ".git")
    tags = ask("for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags")
    _git(tree, "update-ref", "--stdin", stdin=tags and f"{tags}\n")
    # Relative submodule addresses start from the origin.
    origin = ask("config", f"--default={source.folder}", "remote.origin.url")
    _git(tree, "remote", "add", "origin", origin)


def _copy_submodule(source: Source, submodule: Submodule, gaps: Gaps) -> None:
    tree, folder = submodule.tree, source.folder / submodule.path
    paths = (
        try_git(tree, "config", "-z", "--file=.gitmodules", "--get-regexp", r"^submodule\..*\.path$") or ""
    )
    keys = {path: key for key, _, path in (entry.partition("\n") for entry in paths.split("\0"))}
    name = keys.get(submodule.path, "").removeprefix("submodule.").removesuffix(".path")

    # It may since have been moved or removed, or have been cloned only for the main working tree.
    places = [folder / ".git"] + [
        tree / _ask(source.git_folder, tree, "rev-parse", which) / "modules" / (name or submodule.path)
        for which in ("--git-dir", "--git-common-dir")
    ]
    clones = [
        Path(found)
        for place in places
        if (found := try_git(tree, "rev-parse", "--resolve-git-dir", str(place)))
    ]
    for clone in clones:
        if _ask(clone, tree, "cat-file", "--batch-check=%(objecttype)", stdin=submodule.commit) == "commit":
            _copy(Source(folder, clone, submodule.commit), tree / submodule.path, gaps)
            return
    if not name:
        return  # git knows no address for it, and leaves its folder empty
    if address := _ask(source.git_folder, tree, "config", "--default=", f"submodule.{name}.url"):
        _git(tree, "config", f"submodule.{name}.url", address)
    if clones:
        submodule.fetch()
    else:
        gaps.submodules.append(submodule)


def _lfs_pointers(tree: Path) -> Iterator[Path]:
    for name in records(tree, "ls-files", "-z", ":(attr:filter=lfs)"):
        if (tree / name).is_file():
            with (tree / name).open("rb") as file:
                if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
                    yield tree / name


def _remove(tree: Path, name: str) -> None:
    if _is_behind_link(tree, name):
        return
    if (tree / name).is_dir() and not (tree / name).is_symlink():
        shutil.rmtree(tree / name)
    elif os.path.lexists(tree / name):
        (tree / name).unlink()


def _mirror(folder: Path, tree: Path, name: str) -> None:
    original = folder / name
    if (original.is_symlink() or original.is_file()) and not _is_behind_link(folder, name):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(original, tree / name, follow_symlinks=False)


def _is_behind_link(top: Path, name: str) -> bool:
    """Where a link has replaced a folder or the reverse, the path leads to files that are not ours."""
    return any((top / parent).is_symlink() for parent in Path(name).parents[:-1])


def _ask(git_folder: Path, tree: Path, *arguments: str, stdin: str = "") -> str:
    """Runs git on the user's repository, with the copy's files and index in place of the user's."""
    places = {"GIT_DIR": git_folder, "GIT_WORK_TREE": tree, "GIT_INDEX_FILE": tree / ".git/index"}
    return _git(tree, *arguments, stdin=stdin, **{key: str(place) for key, place in places.items()})


def _git(tree: Path, *arguments: str, stdin: str = "", **variables: str) -> str:
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    return git(tree, *settings, *arguments, stdin=stdin, variables=variables)

"""Copies a revision, or the working tree as it stands, into a folder of its own.

The copy is a separate repository that borrows the original's objects. Unlike `git worktree`, that writes
nothing into the user's repository, runs none of its hooks, and leaves nothing to prune after a crash.
"""

import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from clbench_track.git import git, try_git

WORKING_TREE = "."


@dataclass(frozen=True)
class Source:
    repository: Path
    commit: str
    edits: tuple[str, ...] = ()  # files to take from the working tree, or to delete, on top of the commit

    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.commit.encode())
        for name in self.edits:
            path = self.repository / name
            for file in sorted(path.rglob("*")) if path.is_dir() and not path.is_symlink() else [path]:
                digest.update(repr((name, file.name, _content(file))).encode())
        return digest.hexdigest()


def find_source(repository: Path, revision: str) -> Source | None:
    """None if git does not know the revision."""
    name = "HEAD" if revision == WORKING_TREE else revision
    commit = try_git(repository, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    if not commit:
        return None
    return Source(repository, commit, _edits(repository) if revision == WORKING_TREE else ())


def check_out(source: Source, tree: Path) -> None:
    repository = source.repository
    original = repository / git(repository, "rev-parse", "--git-common-dir")
    tree.mkdir(parents=True)
    object_format = git(repository, "rev-parse", "--show-object-format")
    git(tree, "init", "--quiet", "--template=", f"--object-format={object_format}")
    (tree / ".git/objects/info/alternates").write_bytes(os.fsencode((original / "objects").resolve()) + b"\n")
    if (original / "shallow").exists():
        shutil.copy(original / "shallow", tree / ".git")
    # Relative submodule addresses start from the origin, and a partial clone fetches from it.
    origin = try_git(repository, "remote", "get-url", "origin") or str(repository)
    git(tree, "remote", "add", "origin", origin)
    if try_git(repository, "config", "remote.origin.promisor") == "true":
        git(tree, "config", "remote.origin.promisor", "true")
    git(tree, "-c", f"core.hooksPath={os.devnull}", "checkout", "--quiet", "--detach", source.commit)
    if (tree / ".gitmodules").exists():
        git(tree, "submodule", "update", "--quiet", "--init", "--recursive")
    for name in source.edits:
        _mirror(repository / name, tree / name)


def _edits(repository: Path) -> tuple[str, ...]:
    """Changed, deleted and new files; not the ignored ones."""
    status = git(repository, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "-uall")
    return tuple(sorted({line[3:].rstrip("/") for line in status.split("\0") if line}))


def _mirror(original: Path, copy: Path) -> None:
    if copy.is_dir() and not copy.is_symlink():
        shutil.rmtree(copy)
    elif os.path.lexists(copy):
        copy.unlink()
    if original.is_dir() and not original.is_symlink():  # a submodule, or a repository inside this one
        shutil.copytree(original, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    elif os.path.lexists(original):
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(original, copy, follow_symlinks=False)


def _content(file: Path) -> object:
    if file.is_symlink():
        return file.readlink()
    if not file.is_file():
        return None
    with file.open("rb") as stream:
        return file.stat().st_mode, hashlib.file_digest(stream, "sha256").digest()

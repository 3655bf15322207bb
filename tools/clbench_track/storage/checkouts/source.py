"""What one side is built from: a commit, or the working tree as it stands."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from clbench_track.base.git import git, records, try_git

SUBMODULE_MODE = "160000"


@dataclass(frozen=True)
class Source:
    folder: Path  # the top of the user's working tree
    git_folder: Path
    commit: str  # empty before a repository's first commit
    edits: tuple[str, ...] = ()  # paths to take from the working tree, or to delete, on top of the commit
    inner: Mapping[str, "Source"] = field(default_factory=dict)  # repositories that differ from the commit's

    def fingerprint(self) -> str:
        edits = [(name, _content(self.folder / name)) for name in self.edits]
        inner = [(name, source.fingerprint()) for name, source in self.inner.items()]
        return hashlib.sha256(repr((self.commit, edits, inner)).encode()).hexdigest()


def at_commit(folder: Path, commit: str) -> Source:
    return Source(folder, Path(git(folder, "rev-parse", "--absolute-git-dir")), commit)


def working_tree(folder: Path) -> Source:
    """With changed, deleted and new files, but not ignored ones. No setting hides an edit from it."""
    status = "status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=dirty"
    edits = {line[3:].rstrip("/") for line in records(folder, "--no-optional-locks", *status)}
    submodules = set()
    for line in records(folder, "ls-files", "-z", "-v", "--stage"):
        facts, _, name = line.partition("\t")
        tag, mode, *_ = facts.split()
        if mode == SUBMODULE_MODE:
            submodules.add(name)
        elif tag.islower() or (tag == "S" and (folder / name).exists()):  # assume-unchanged, skip-worktree
            edits.add(name)

    inner = {}
    for name in sorted(edits | submodules):
        if (folder / name / ".git").exists() and not (folder / name).is_symlink():
            source = working_tree(folder / name)
            if name in edits or source.edits or source.inner:
                inner[name] = source
    head = at_commit(folder, try_git(folder, "rev-parse", "--verify", "HEAD") or "")
    return Source(folder, head.git_folder, head.commit, tuple(sorted(edits - inner.keys())), inner)


def differing_files(one: Source, other: Source) -> set[str]:
    """All that may differ, where a submodule counts as one file."""
    names = {name for source in (one, other) for name in (*source.edits, *source.inner)}
    if one.commit == other.commit:
        return names
    trees = "diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", one.commit, other.commit
    return names | set(records(one.folder, *trees))


def _content(file: Path) -> object:
    if file.is_symlink():
        return file.readlink()
    if not file.is_file():
        return None
    with file.open("rb") as stream:
        return file.stat().st_mode, hashlib.file_digest(stream, "sha256").digest()

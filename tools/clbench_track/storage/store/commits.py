"""Reads and writes a store's commits without the working tree, the index or HEAD."""

import io
import os
import re
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath

from clbench_track.base.decode import check_size
from clbench_track.base.errors import TrackError
from clbench_track.base.git import git, git_bytes, records, try_git
from clbench_track.base.units import count
from clbench_track.results.read.bundle import SUFFIX
from clbench_track.results.read.files import ResultFile, may_hold_results
from clbench_track.storage.store.layout import MOST_BYTES

# The user's hooks are written for code, and would refuse or rewrite results.
WITHOUT_HOOKS = "-c", "core.hooksPath=/dev/null"
_STAND_IN = {"name": "clbench-track", "email": "clbench-track@localhost"}
# What people add to any branch: hidden settings, and a word on what it is.
_BESIDE_RESULTS = re.compile(r"\..*|(README|LICENSE|COPYING)[^/]*", re.IGNORECASE)


def paths_in(folder: Path, commit: str | None) -> set[str]:
    return set(records(folder, "ls-tree", "-r", "-z", "--full-tree", "--name-only", commit) if commit else ())


def why_not_a_store(folder: Path, commit: str) -> str:
    """Empty if the commit holds results, and no code."""
    paths = sorted(paths_in(folder, commit))
    for path in paths:
        if not may_hold_results(PurePath(path)) and not _BESIDE_RESULTS.fullmatch(path):
            return f"holds {path}, which is no result"
    if any(path.endswith(SUFFIX) for path in paths):
        return ""
    for file in results_in(folder, commit, commit).values():  # a name such as package.json proves nothing
        with suppress(TrackError):
            if file.documents():
                return ""
    return "holds no results"


def results_in(folder: Path, commit: str, branch: str) -> dict[str, ResultFile]:
    """By their paths. A file that is too large is not read, and fails when it is opened."""
    blobs, sizes = {}, {}
    for entry in records(folder, "ls-tree", "-r", "-z", "--long", "--full-tree", commit):
        facts, _, name = entry.partition("\t")
        mode, _, blob, size = facts.split()
        if mode.startswith("100") and may_hold_results(PurePath(name)):
            if not size.isdigit():
                raise TrackError(f"{branch}:{name}: git has lost this file; run `git fsck`")
            blobs[name], sizes[name] = blob, int(size)
    small = [name for name in blobs if sizes[name] <= MOST_BYTES]
    query = "".join(f"{blobs[name]}\n" for name in small).encode()
    answer = io.BytesIO(git_bytes(folder, "cat-file", "--batch=", stdin=query))
    contents = {name: answer.read(sizes[name] + 2)[1:-1] for name in small}  # each between two line ends

    def load(name: str) -> bytes:
        check_size(sizes[name], MOST_BYTES)
        return contents[name]

    return {name: ResultFile(Path(f"{branch}:{name}"), partial(load, name), found=True) for name in blobs}


def commit_files(folder: Path, parent: str | None, files: Mapping[str, bytes]) -> str:
    """A commit that adds `files` to those of `parent`."""
    entries = ""
    for name, data in files.items():
        blob = git_bytes(folder, "hash-object", "-w", "--stdin", stdin=data).decode().strip()
        entries += f"100644 {blob}\t{name}\0"
    with tempfile.TemporaryDirectory(prefix="clbench-track-") as scratch:
        settings = *WITHOUT_HOOKS, "-c", "core.splitIndex=false"
        apart = partial(git, folder, *settings, variables={"GIT_INDEX_FILE": f"{scratch}/index"})
        apart("read-tree", "--no-recurse-submodules", parent or "--empty")
        apart("update-index", "-z", "--index-info", stdin=entries)
        tree = apart("write-tree", "--missing-ok")  # a partial clone need not fetch the old files
    if parent and tree == git(folder, "rev-parse", f"{parent}^{{tree}}"):
        return parent  # an earlier push arrived, though its answer did not
    message = f"Add {count(len(files), 'recording')}\n\n" + "".join(f"{name}\n" for name in files)
    parents = ["-p", parent] if parent else []
    signing = ["--gpg-sign"] if _is_set(folder, "commit.gpgSign") else []  # commit-tree does not read that
    return git(folder, *_stand_in(folder), "commit-tree", *signing, *parents, tree, stdin=message)


def _stand_in(folder: Path) -> list[str]:
    """Settings for what the user's identity lacks, which git would make up from the host's name."""
    if _is_set(folder, "user.useConfigOnly"):
        return []
    identity = _STAND_IN | {"email": os.environ.get("EMAIL") or _STAND_IN["email"]}
    lacking = [key for key in identity if not try_git(folder, "config", f"user.{key}")]
    return [word for key in lacking for word in ("-c", f"user.{key}={identity[key]}")]


def _is_set(folder: Path, setting: str) -> bool:
    return git(folder, "config", "--type=bool", "--default=false", setting) == "true"

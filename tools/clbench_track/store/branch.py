"""A store: a git branch that holds results. The working tree, the index and HEAD are never touched.

A new file first goes to an outbox in git's own folder, and leaves it only once a push has succeeded. Files
have names of their own, so a runner that loses a race just commits them again on the winner's tip.
"""

import argparse
import io
import random
import secrets
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from urllib.parse import quote, unquote

from clbench_track.errors import TrackError
from clbench_track.git import git, git_bytes, records, try_git
from clbench_track.output import tell
from clbench_track.read.bundle import SUFFIX
from clbench_track.read.files import ResultFile, may_hold_results
from clbench_track.record.store import require_writable
from clbench_track.units import count

_HERE = "."  # as a remote, git's name for the repository itself
_PLAIN = "-c", "core.hooksPath=/dev/null", "-c", "core.splitIndex=false"
_STAND_IN = "-c", "user.name=clbench-track", "-c", "user.email=clbench-track@localhost"
_MOST_FAILURES = 4  # not counting lost races, each of which means that another runner has finished
_PAUSE = 1.0  # seconds


@dataclass(frozen=True)
class Store:
    folder: Path
    branch: str
    remote: str
    outbox: Path

    def check(self) -> None:
        """Fails before the benchmarks run instead of after."""
        require_writable(self.outbox)
        self._require_no_code(self._last_known_tip())

    def hold(self, files: Mapping[str, bytes]) -> None:
        """Puts files in the outbox, by their paths on the branch."""
        for name, data in files.items():
            draft = self.outbox / f".{secrets.token_hex(8)}.part"
            draft.write_bytes(data)
            draft.replace(self.outbox / quote(name, safe=""))

    def push(self) -> list[str]:
        """Moves all that waits in the outbox to the branch, and returns its paths there."""
        waiting = self._waiting()
        if waiting:
            try:
                self._deliver(waiting)
            except TrackError as error:
                raise TrackError(
                    f"cannot push the results to {self.branch}. {error}\nThey wait in {self.outbox}, and go"
                    f" with the next recording in this clone, or with the command `store {self.branch}`."
                ) from None
        for name in waiting:
            (self.outbox / quote(name, safe="")).unlink(missing_ok=True)
        return list(waiting)

    def files(self) -> list[ResultFile]:
        """Those on the branch and those in the outbox, each called BRANCH:PATH."""
        waiting = self._waiting()  # first, since a push beside us moves files from here to there
        tip = self._last_known_tip()
        if not tip and not waiting:
            where = "this repository" if self.remote == _HERE else f"this repository or {self.remote}"
            raise TrackError(f"there is no branch {self.branch} in {where}; `record --store` makes one")
        local = self._commit_at(f"refs/heads/{self.branch}")
        if local and git(self.folder, "rev-list", "--max-count=1", f"{tip}..{local}", "--"):
            tell(f"Warning: {self.branch} has commits that {self.remote} lacks. --remote=. reads those.")
        contents = (self._contents(tip) if tip else {}) | waiting
        return [
            ResultFile(Path(f"{self.branch}:{name}"), partial(bytes, contents[name]), found=True)
            for name in sorted(contents)
        ]

    def _deliver(self, files: Mapping[str, bytes]) -> None:
        blobs = {
            name: git_bytes(self.folder, "hash-object", "-w", "--stdin", stdin=data).decode().strip()
            for name, data in files.items()
        }
        failures, tried = 0, set[str | None]()
        while True:
            try:
                tip = self._fetch()
                if tried and tip not in tried:
                    failures -= 1  # the last one was a lost race
                tried.add(tip)
                self._require_no_code(tip)
                commit = self._commit(tip, blobs)
                self._push(commit, self.remote)
                break
            except TrackError:
                if (failures := failures + 1) == _MOST_FAILURES:
                    raise
                time.sleep(_PAUSE * random.uniform(0, 2**failures))
        with suppress(TrackError):  # git declines if the local branch is checked out, or has moved on
            self._push(commit, _HERE)

    def _commit(self, parent: str | None, blobs: Mapping[str, str]) -> str:
        with tempfile.TemporaryDirectory(prefix="clbench-track-") as scratch:
            apart = partial(git, self.folder, *_PLAIN, variables={"GIT_INDEX_FILE": f"{scratch}/index"})
            apart("read-tree", "--no-recurse-submodules", parent or "--empty")
            entries = "".join(f"100644 {blob}\t{name}\0" for name, blob in blobs.items())
            apart("update-index", "-z", "--index-info", stdin=entries)
            tree = apart("write-tree", "--missing-ok")  # a partial clone need not fetch the old files
        if parent and tree == git(self.folder, "rev-parse", f"{parent}^{{tree}}"):
            return parent  # an earlier push arrived, though its answer did not
        known = all(try_git(self.folder, "config", f"user.{key}") for key in ("name", "email"))
        message = f"Add {count(len(blobs), 'recording')}\n\n" + "".join(f"{name}\n" for name in blobs)
        parents = ("-p", parent) if parent else ()
        return git(self.folder, *(() if known else _STAND_IN), "commit-tree", tree, *parents, stdin=message)

    def _push(self, commit: str, remote: str) -> None:
        options = "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"
        target = f"{commit}:refs/heads/{self.branch}"
        git(self.folder, *_PLAIN, "-c", "advice.pushUpdateRejected=false", "push", *options, remote, target)

    def _fetch(self) -> str | None:
        """The remote's tip; or ours, where it has no such branch yet."""
        own, copy = f"refs/heads/{self.branch}", f"refs/remotes/{self.remote}/{self.branch}"
        if self.remote == _HERE:
            return self._commit_at(own)
        options = "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-filter"
        try:
            git(self.folder, *_PLAIN, "fetch", *options, self.remote, f"+{own}:{copy}")
        except TrackError as error:
            if "couldn't find remote ref" not in str(error):
                raise
            return self._commit_at(own)
        return self._commit_at(copy)

    def _last_known_tip(self) -> str | None:
        try:
            return self._fetch()
        except TrackError as error:
            tell(f"Warning: cannot fetch {self.branch} from {self.remote}, so it may be out of date. {error}")
        return self._commit_at(f"refs/remotes/{self.remote}/{self.branch}") or self._commit_at(
            f"refs/heads/{self.branch}"
        )

    def _commit_at(self, reference: str) -> str | None:
        return try_git(self.folder, "rev-parse", "--verify", f"{reference}^{{commit}}")

    def _require_no_code(self, tip: str | None) -> None:
        checked_out = try_git(self.folder, "symbolic-ref", "HEAD") == f"refs/heads/{self.branch}"
        if checked_out or (tip and try_git(self.folder, "merge-base", tip, "HEAD")):
            raise TrackError(
                f"{self.branch} shares its history with what is checked out;"
                " results need a branch of their own, such as benchmark-results"
            )

    def _waiting(self) -> dict[str, bytes]:
        files = {}
        for path in sorted(self.outbox.glob(f"*{SUFFIX}")):
            with suppress(FileNotFoundError):  # another recording in this clone has just pushed it
                files[unquote(path.name)] = path.read_bytes()
        return files

    def _contents(self, commit: str) -> dict[str, bytes]:
        blobs = {}
        for entry in records(self.folder, "ls-tree", "-r", "-z", "--full-tree", commit):
            mode, _, blob, name = entry.replace("\t", " ", 1).split(" ", 3)
            if mode.startswith("100") and may_hold_results(PurePath(name)):
                blobs[name] = blob
        query = "".join(f"{blob}\n" for blob in blobs.values()).encode()
        answer = io.BytesIO(git_bytes(self.folder, "cat-file", "--batch=%(objectsize)", stdin=query))
        contents = {}
        for name in blobs:
            if not (size := answer.readline().strip()).isdigit():
                raise TrackError(f"{self.branch}:{name}: git has lost this file; run `git fsck`")
            contents[name] = answer.read(int(size) + 1)[:-1]
        return contents


def add_store_arguments(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--store", metavar="BRANCH", help=purpose)
    add_remote_argument(parser)


def add_remote_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--remote", metavar="NAME", help="the git remote that has that branch, or . for none (origin, if any)"
    )


def store_of(args: argparse.Namespace, folder: Path = Path()) -> Store | None:
    if args.store is None and args.remote is not None:
        raise TrackError("--remote says where a store is; give --store=BRANCH too")
    return None if args.store is None else open_store(args.store, args.remote, folder)


def open_store(branch: str, remote: str | None, folder: Path = Path()) -> Store:
    """In the repository around `folder`."""
    try:
        shared = folder / git(folder, "rev-parse", "--git-common-dir")
    except TrackError as error:
        raise TrackError(f"a store is a branch of a git repository. {error}") from None
    if try_git(folder, "check-ref-format", "--branch", branch) != branch:
        raise TrackError(f"{branch!r} cannot be the name of a git branch")
    remotes = git(folder, "remote").splitlines()
    remote = remote or ("origin" if "origin" in remotes else _HERE)
    if remote not in (*remotes, _HERE):
        raise TrackError(f"--remote: there is no remote {remote}; choose from {', '.join([*remotes, _HERE])}")
    return Store(folder, branch, remote, shared.resolve() / "clbench-outbox" / quote(branch, safe=""))

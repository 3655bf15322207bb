"""A store: a git branch that holds results.

Where there is a remote, its branch is the store. Nothing but the outbox is ever pushed, so results that were
purged there do not come back from a clone. Files have names of their own, so a runner that loses a race just
commits them again on the winner's tip.
"""

import random
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from clbench_track.base.errors import TrackError
from clbench_track.base.git import git, try_git
from clbench_track.base.output import require_writable, tell
from clbench_track.base.units import count
from clbench_track.results.read.files import ResultFile
from clbench_track.storage.store.commits import (
    WITHOUT_HOOKS,
    commit_files,
    paths_in,
    results_in,
    why_not_a_store,
)
from clbench_track.storage.store.outbox import Outbox

_HERE = "."  # as a remote, git's name for the repository itself
_MOST_FAILURES = 4  # not counting lost races, each of which means that another runner has finished
_PAUSE = 1.0  # seconds


class Delivery(NamedTuple):
    commit: str  # the branch's tip after the push
    paths: list[str]


@dataclass(frozen=True)
class Store:
    folder: Path
    branch: str
    remote: str
    outbox: Outbox

    def check(self) -> None:
        """Fails before the benchmarks run instead of after."""
        require_writable(self.outbox.folder)
        tip = self._last_known_tip()
        if try_git(self.folder, "symbolic-ref", "HEAD") == self._own:
            raise self._not_a_store("is checked out")
        self._require_only_results(tip or self._commit_at(self._own))
        self._warn_of_unpushed(tip)

    def push(self) -> Delivery | None:
        """Moves all that waits in the outbox to the branch."""
        if not (waiting := self.outbox.waiting()):
            return None
        try:
            commit = self._deliver(waiting)
        except TrackError as error:
            raise TrackError(
                f"cannot push the results to {self.branch}. {error}\nThey wait in {self.outbox.folder}, and"
                f" go with the next recording in this clone, or with the command `store {self.branch}`."
            ) from None
        self.outbox.remove(waiting)
        self._update_local_branch(commit)
        return Delivery(commit, list(waiting))

    def files(self) -> list[ResultFile]:
        """Those on the branch and those in the outbox, each called BRANCH:PATH."""
        waiting = self.outbox.waiting()  # first, since a push beside us moves files from here to there
        tip = self._last_known_tip()
        self._warn_of_unpushed(tip)
        if not tip and not waiting:
            where = "this repository" if self.remote == _HERE else self.remote
            raise TrackError(f"there is no branch {self.branch} in {where}; `record --store` makes one")
        files = results_in(self.folder, tip, self.branch) if tip else {}
        for name, data in waiting.items():
            files[name] = ResultFile(Path(f"{self.branch}:{name}"), partial(bytes, data), found=True)
        return [files[name] for name in sorted(files)]

    @property
    def _own(self) -> str:
        return f"refs/heads/{self.branch}"

    @property
    def _copy(self) -> str:
        return f"refs/remotes/{self.remote}/{self.branch}"

    def _deliver(self, files: Mapping[str, bytes]) -> str:
        failures, tried = 0, set[str | None]()
        while True:
            try:
                tip = self._fetch()
                if tried and tip not in tried:
                    failures -= 1  # the last one was a lost race
                tried.add(tip)
                self._require_only_results(tip)
                commit = commit_files(self.folder, tip, files)
                self._push(self.remote, commit, replacing=tip)
                return commit
            except TrackError:
                if (failures := failures + 1) == _MOST_FAILURES:
                    raise
                time.sleep(_PAUSE * random.uniform(0, 2**failures))

    def _push(self, remote: str, commit: str, replacing: str | None) -> None:
        """Only if the branch is still at `replacing`. A plain push would undo a purge made meanwhile."""
        options = ["--quiet", "--no-follow-tags", "--recurse-submodules=no"]
        options += [f"--force-with-lease={self._own}:{replacing or ''}"]
        options += ["--no-signed"] if remote == _HERE else []  # git takes no signed push from itself
        settings = *WITHOUT_HOOKS, "-c", "advice.pushUpdateRejected=false"
        git(self.folder, *settings, "push", *options, remote, f"{commit}:{self._own}")

    def _update_local_branch(self, commit: str) -> None:
        """It follows the remote's, unless it would lose a file."""
        local = self._commit_at(self._own)
        loses_nothing = paths_in(self.folder, local) <= paths_in(self.folder, commit)
        if loses_nothing and not (local and why_not_a_store(self.folder, local)):
            with suppress(TrackError):  # git declines if the branch is checked out, or has just moved on
                self._push(_HERE, commit, replacing=local)

    def _fetch(self) -> str | None:
        """The store's tip, if it has one."""
        if self.remote == _HERE:
            return self._commit_at(self._own)
        options = "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-filter"
        try:
            git(self.folder, *WITHOUT_HOOKS, "fetch", *options, self.remote, f"+{self._own}:{self._copy}")
        except TrackError as error:
            if "couldn't find remote ref" not in str(error):
                raise
            git(self.folder, *WITHOUT_HOOKS, "update-ref", "-d", self._copy)
        return self._commit_at(self._copy)

    def _last_known_tip(self) -> str | None:
        try:
            return self._fetch()
        except TrackError as error:
            tell(f"Warning: cannot fetch {self.branch} from {self.remote}, so it may be out of date. {error}")
        return self._commit_at(self._copy) or self._commit_at(self._own)

    def _commit_at(self, reference: str) -> str | None:
        return try_git(self.folder, "rev-parse", "--verify", f"{reference}^{{commit}}")

    def _warn_of_unpushed(self, tip: str | None) -> None:
        if unpushed := paths_in(self.folder, self._commit_at(self._own)) - paths_in(self.folder, tip):
            tell(
                f"Warning: this clone's branch {self.branch} has {count(len(unpushed), 'file')} that"
                f" {self.remote} lacks, and no such file is read or pushed. After a purge, delete that branch"
                f" with `git branch -D`. Otherwise, `store {self.branch} --remote=. --export=DIR` and"
                f" `store {self.branch} --add=DIR` publish them."
            )

    def _require_only_results(self, commit: str | None) -> None:
        if commit and (reason := why_not_a_store(self.folder, commit)):
            raise self._not_a_store(reason)

    def _not_a_store(self, reason: str) -> TrackError:
        return TrackError(
            f"{self.branch} {reason}; results need a branch of their own, and a new name makes one"
        )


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
    return Store(folder, branch, remote, Outbox(shared.resolve() / "clbench-outbox" / quote(branch, safe="")))

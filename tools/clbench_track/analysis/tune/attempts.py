"""Puts one candidate to the test, and records its fate."""

import errno
import os
import signal
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from clbench_track.analysis.tune.crew import Crew
from clbench_track.analysis.tune.log import AttemptLog
from clbench_track.analysis.tune.space import Candidate
from clbench_track.analysis.tune.target import Attempt, Fate, Target, work_of
from clbench_track.base.errors import TrackError
from clbench_track.base.names import short_name
from clbench_track.base.units import count
from clbench_track.subjects.worker import LostError, Message, Worker

# A candidate counts as hung after this many times what the default's timing took, and some seconds more.
_PATIENCE = 10
_SECONDS_TO_TIME = 10
_SECONDS_TO_BUILD = 40
_CACHE_VARIABLES = ("POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME", "HOME")
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT, signal.SIGTRAP)
_ROOM_BYTES = 4 << 20


@dataclass
class _UnfitError(Exception):
    fate: Fate
    message: str


@dataclass(frozen=True)
class Examiner:
    crew: Crew
    log: AttemptLog
    timeout: float | None  # the user's limit for one job
    stall_limit: float  # for a default, of which nothing is known yet

    def time(self, worker: Worker, target: Target, candidate: Candidate, build: bool = True) -> Attempt:
        try:
            if build:
                self._ask(worker, "build", target, target.name, candidate)
            self.crew.wake(worker)
            with self.crew.device_for(worker):
                began = time.monotonic()
                row = self._ask(worker, "time", target, target.name, candidate)
                seconds = time.monotonic() - began
            if not row["verified"]:
                raise _UnfitError(Fate.UNCHECKED, "its fixture does not check the results")
            # The lower quartile, since other work on the machine only ever adds to a time.
            time_ns = max(row["quantiles_ns"][1], 1) * target.work / work_of(row)
            attempt = Attempt(candidate, Fate.TIMED, "", time_ns, seconds)
        except _UnfitError as unfit:
            attempt = Attempt(candidate, unfit.fate, unfit.message)
        self.log.add(target, attempt)
        return attempt

    def check(self, worker: Worker, target: Target, candidate: Candidate) -> bool:
        """Whether it is right on each awkward shape. A kernel may refuse a shape, but not get it wrong."""
        passed = 0
        for name in target.checks:
            try:
                self._ask(worker, "check", target, name, candidate)
                passed += 1
            except _UnfitError as unfit:
                if unfit.fate is not Fate.REFUSED:
                    message = f"{short_name(name)}: {unfit.message}"
                    self.log.add(target, Attempt(candidate, unfit.fate, message))
                    return False
        message = f"verified on {passed} of {count(len(target.checks), 'awkward case')}"
        self.log.add(target, Attempt(candidate, Fate.CHECKED, message))
        return True

    def _ask(self, worker: Worker, verb: str, target: Target, name: str, candidate: Candidate) -> Message:
        is_default = candidate == target.space.default
        patience = seconds = self.stall_limit
        if not is_default and (default := target.yardstick()):
            patience = _PATIENCE * default.seconds + (
                _SECONDS_TO_TIME if verb == "time" else _SECONDS_TO_BUILD
            )
            seconds = self.timeout or patience
        try:
            values = {} if is_default else target.space.values(candidate)
            row = self.crew.ask(worker, verb, name, values, seconds)
        except LostError as lost:
            hung = lost.ending.status is None
            blameless = seconds < patience if hung else lost.ending.killer not in (None, *_CRASHES)
            fate = Fate.UNTESTED if blameless else Fate.HUNG if hung else Fate.CRASHED
            why = f"the process {lost}"
        else:
            if row.get("error_occurred"):
                fate, why = Fate.UNBUILT if verb == "build" else Fate.WRONG, row["error_message"]
            elif row.get("skipped"):
                fate, why = Fate.REFUSED, row["skip_message"]
            else:
                return row
        _require_room()
        raise _UnfitError(fate, why)


def _require_room() -> None:
    """A compiler that cannot write fails in many ways, and none of them is the candidate's fault."""
    given = [Path(os.environ[name]) for name in _CACHE_VARIABLES if os.environ.get(name)]
    for folder in (Path(tempfile.gettempdir()), *given):
        try:
            with tempfile.TemporaryFile(dir=folder) as probe:
                os.posix_fallocate(probe.fileno(), 0, _ROOM_BYTES)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise TrackError(
                    f"the compiler has no room in {folder}: {error.strerror}."
                    " Make some, and the same command will go on from here."
                ) from None

"""Our end of clbench's --serve: a process that builds, checks and times one candidate after another."""

import json
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

from clbench_track.errors import Exit, TrackError
from clbench_track.runner.process import POLL_SECONDS, Child, start
from clbench_track.runner.suite import Suite
from clbench_track.tune.space import Values

Message = dict[str, Any]

_JOBS_IN_A_LIFE = 200  # a process keeps every program that it has built
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT, signal.SIGTRAP)
_RUNS_SECONDS = 0.1  # for the timed runs of one candidate


class AbandonedError(Exception):
    """The time is up, or the user has interrupted. The candidate is not at fault."""


@dataclass
class LostError(Exception):
    """The process died, or had to be killed."""

    cause: str
    hung: bool = False
    from_outside: bool = False  # by a signal that no kernel raises


class Worker:
    """Starts a process when it needs one. One thread asks, and any may pause and resume."""

    def __init__(self, suite: Suite, gives_up: Callable[[], bool]) -> None:
        self._suite, self._gives_up = suite, gives_up
        self._life = ExitStack()
        self._process: tuple[Child, socket.socket] | None = None
        self._greeting: Message = {}
        self._jobs = 0
        self._paused = False
        self._signalling = threading.Lock()

    def greet(self) -> Message:
        """Its context, its device's memory, and the names of the selected rows."""
        if self._process is None:
            self._start()
            try:
                self._greeting = self._receive(self._suite.stall_limit)
            except LostError as error:
                raise TrackError(f"{self._suite.executable} did not start: {error.cause}") from None
        return self._greeting

    def ask(self, verb: str, name: str, values: Values, seconds: float) -> Message:
        """A row as clbench writes it. Raises LostError if none comes in `seconds`, pauses aside."""
        if verb == "build" and self._jobs >= _JOBS_IN_A_LIFE:
            self.close()
        self.greet()
        assert self._process
        self._jobs += 1
        with suppress(ConnectionError):  # shows as no answer
            self._process[1].sendall(
                json.dumps({"do": verb, "name": name, "values": values}).encode() + b"\n"
            )
        answer = self._receive(seconds)
        if answer.get("error_occurred"):  # a kernel that went wrong may have written anywhere
            self.close()
        return answer

    def set_paused(self, paused: bool) -> None:
        with self._signalling:
            self._paused = paused
            if self._process:
                self._process[0].send(signal.SIGSTOP if paused else signal.SIGCONT, 0)

    def close(self) -> None:
        with self._signalling:
            self._process, self._jobs = None, 0
        self._life.close()

    def _start(self) -> None:
        ours, theirs = socket.socketpair()
        self._life.enter_context(ours).settimeout(POLL_SECONDS)
        # Its own time limit would run on during a pause.
        flags = f"--serve={theirs.fileno()}", f"--budget={_RUNS_SECONDS}", "--timeout=0"
        with theirs:
            command = self._suite.command(self._suite.name_filter, *flags)
            child = self._life.enter_context(start(command, merge_output=True, inherit=[theirs.fileno()]))
        with self._signalling:
            self._process = child, ours
            if self._paused:
                child.send(signal.SIGSTOP, 0)

    def _receive(self, seconds: float) -> Message:
        assert self._process
        child, channel = self._process
        received, waited = b"", 0.0
        try:
            while not received.endswith(b"\n"):
                if self._gives_up():
                    raise AbandonedError
                if waited > seconds:
                    raise LostError(f"no answer in {seconds:.3g} s", hung=True)
                try:
                    if not (more := channel.recv(1 << 16)):
                        raise self._death(child)
                    received += more
                except TimeoutError:
                    waited += 0 if self._paused else POLL_SECONDS
                except ConnectionError:
                    raise self._death(child) from None
        except Exception:
            self.close()
            raise
        message: Message = json.loads(received)
        return message

    def _death(self, child: Child) -> Exception:
        ending = child.finish(lambda: self._paused)
        if ending.status == Exit.BAD_INPUT:
            return TrackError(f"{self._suite.executable} {ending.describe()}:\n{ending.last_words(4)}")
        cause = f"the process {ending.describe()}: {ending.last_words(1)}".rstrip(": ")
        return LostError(cause, from_outside=ending.killer not in (None, *_CRASHES))

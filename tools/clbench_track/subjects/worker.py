"""Our end of the protocol that a program on the harness speaks. common/worker/README.md defines it."""

import json
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

from clbench_track.base.errors import Exit, TrackError
from clbench_track.base.process import POLL_SECONDS, Child, Ending, start
from clbench_track.subjects.subject import Invocation, OutOfTimeError

Message = dict[str, Any]

_PROTOCOL = 1


@dataclass
class LostError(Exception):
    """The process has ended, or was killed after `seconds` of silence."""

    ending: Ending
    seconds: float

    def __str__(self) -> str:
        if self.ending.status is None:
            return f"gave no answer in {self.seconds:.3g} s"
        return f"{self.ending.describe()}: {self.ending.last_words(1)}".rstrip(": ")


class Worker:
    """Starts a process when it needs one. One thread makes requests, and any may pause and resume it."""

    def __init__(self, invocation: Invocation, is_late: Callable[[], bool] = lambda: False) -> None:
        self.requests = 0  # that the present process has had
        self._invocation, self._is_late = invocation, is_late
        self._life = ExitStack()
        self._process: tuple[Child, socket.socket] | None = None
        self._received = b""
        self._hello: Message = {}
        self._ready: Message = {}
        self._paused = False
        self._signalling = threading.Lock()

    def hello(self) -> Message:
        """Its `devices`. Any other Google Benchmark program lists its benchmarks instead, and is lost."""
        if self._process is None:
            self._start()
            self._hello = self._receive(self._invocation.stall_limit)
            if self._hello.get("protocol") != _PROTOCOL:
                self.close()
                raise TrackError(f"{self._invocation.executable} needs a newer clbench-track")
        return self._hello

    def ready(self) -> Message:
        """Its `context`, its device's `memory`, and the names of its `cases`."""
        self.hello()
        self._ready = self._ready or self._receive(self._invocation.stall_limit)
        return self._ready

    def request(self, verb: str, cases: Sequence[str], seconds: float, **more: object) -> Iterator[Message]:
        """The events that follow. Each must come within `seconds`, pauses aside."""
        self.ready()
        self.requests += 1
        self.send({"do": verb, "cases": cases, **more})
        while (message := self._receive(seconds))["event"] != "done":
            yield message

    def send(self, message: Message) -> None:
        assert self._process
        with suppress(ConnectionError, TimeoutError):  # shows as no answer
            self._process[1].settimeout(self._invocation.stall_limit)
            self._process[1].sendall(json.dumps(message).encode() + b"\n")

    def finish(self) -> Ending:
        """Lets the process end by itself."""
        assert self._process
        self._process[1].shutdown(socket.SHUT_WR)
        try:
            while True:
                self._receive(self._invocation.stall_limit)
        except LostError as lost:
            return lost.ending

    def set_paused(self, paused: bool) -> None:
        with self._signalling:
            self._paused = paused
            if self._process:
                self._process[0].send(signal.SIGSTOP if paused else signal.SIGCONT, 0)

    def close(self) -> None:
        with self._signalling:
            self._process = None
        self._received, self._ready, self.requests = b"", {}, 0
        self._life.close()

    def _start(self) -> None:
        ours, theirs = socket.socketpair()
        self._life.enter_context(ours)
        with theirs:
            descriptor = theirs.fileno()
            environment = os.environ | {"CLBENCH_WORKER": f"{descriptor}:{os.fstat(descriptor).st_ino}"}
            argv, folder = self._invocation.argv("--benchmark_list_tests"), self._invocation.folder
            process = start(argv, folder=folder, environment=environment, inherit=[descriptor])
            child = self._life.enter_context(process)
        with self._signalling:
            self._process = child, ours
            if self._paused:
                child.send(signal.SIGSTOP, 0)

    def _receive(self, seconds: float) -> Message:
        assert self._process
        child, channel = self._process
        channel.settimeout(POLL_SECONDS)
        waited = 0.0

        def keep_waiting() -> bool:
            nonlocal waited
            waited += 0 if self._paused else POLL_SECONDS
            return waited <= seconds and not self._is_late()

        while b"\n" not in self._received and not self._is_late():
            try:
                if not (more := channel.recv(1 << 16)):
                    break
                self._received += more
            except TimeoutError:
                # Something that the process started may outlive it, and hold the socket open.
                if child.process.poll() is not None or not keep_waiting():
                    break
            except ConnectionError:
                break
        if b"\n" in self._received:
            line, _, self._received = self._received.partition(b"\n")
            message: Message = json.loads(line)
            return message
        ending = child.finish(keep_waiting)
        self.close()
        if ending.status is None and self._is_late():
            raise OutOfTimeError
        if ending.status == Exit.BAD_INPUT:
            raise ending.as_error(self._invocation.executable)
        raise LostError(ending, seconds)

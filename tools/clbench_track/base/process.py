"""Runs a child process under watch, and leaves nothing of it behind."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from clbench_track.base.errors import TrackError

POLL_SECONDS = 0.2
_FAREWELL_SECONDS = 2  # for a process that is asked to stop to write down what it has
_REAP_SECONDS = 10  # a process stuck inside a driver may outlast even SIGKILL
_TAIL_BYTES = 1 << 16

# Its input ends when we do, even by SIGKILL. It then kills the group that it was told of, and clears up.
_GUARD = 'read -r group && { read -r _; kill -s KILL -- "-$group"; }; rm -rf -- "$@"'


@dataclass(frozen=True)
class Ending:
    status: int | None  # negative for a signal; None if the watcher stopped it
    stdout: str = ""
    stderr: str = ""

    @property
    def killer(self) -> signal.Signals | None:
        """The signal that ended it. A wrapper script reports its child's signal as 128 plus the number."""
        status = self.status or 0
        number = -status if status < 0 else status - 128
        return signal.Signals(number) if number in list(signal.Signals) else None

    def describe(self) -> str:
        if self.status is None:
            return "was stopped"
        return f"was killed by {self.killer.name}" if self.killer else f"exited with status {self.status}"

    def last_words(self, lines: int) -> str:
        said = (self.stderr if self.stderr.strip() else self.stdout).splitlines()
        return "\n".join([line for line in said if line.strip()][-lines:])

    def as_error(self, program: Path) -> TrackError:
        return TrackError(f"{program} {self.describe()}:\n{self.last_words(8)}".rstrip(":\n"))


@dataclass(frozen=True)
class Child:
    """A running process, which leads a group of its own."""

    process: subprocess.Popen[bytes]
    stdout: IO[bytes]
    stderr: IO[bytes]

    def finish(self, keep_waiting: Callable[[], bool]) -> Ending:
        """Waits until it ends or `keep_waiting` says no. Only the end of standard error is kept."""
        status = None
        while status is None:
            with suppress(subprocess.TimeoutExpired):
                status = self.process.wait(POLL_SECONDS)
            if status is None and not keep_waiting():
                self.send(signal.SIGTERM, _FAREWELL_SECONDS)
                self.send(signal.SIGKILL, _REAP_SECONDS)  # a wrapper script may have gone without its child
                break
        self.stdout.seek(0)
        self.stderr.seek(max(self.stderr.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        return Ending(status, *(file.read().decode(errors="replace") for file in (self.stdout, self.stderr)))

    def send(self, number: signal.Signals, patience: float) -> None:
        """Signals the whole group, and waits that many seconds at most for the process to end."""
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            os.killpg(self.process.pid, number)
            self.process.wait(patience)


@contextmanager
def start(
    argv: Sequence[str],
    *,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    merge_output: bool = False,
    inherit: Sequence[int] = (),
    scratch: Sequence[str] = (),
) -> Iterator[Child]:
    """The process ends with this block, or with us. If we are killed, the `scratch` folders go too."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr, _guard(scratch) as guard:
        try:
            process = subprocess.Popen(
                argv,
                stdin=subprocess.DEVNULL,
                stdout=stderr if merge_output else stdout,
                stderr=stderr,
                cwd=folder,
                env=environment,
                pass_fds=inherit,
                start_new_session=True,  # so that one signal reaches its children too
            )
        except OSError as error:
            raise TrackError(f"cannot run {argv[0]}: {error.strerror}") from None
        child = Child(process, stdout, stderr)
        try:
            guard.write(b"%d\n" % process.pid)
            yield child
        finally:
            if process.returncode is None:
                child.send(signal.SIGKILL, _REAP_SECONDS)


@contextmanager
def _guard(scratch: Sequence[str]) -> Iterator[IO[bytes]]:
    with subprocess.Popen(
        ["/bin/sh", "-c", _GUARD, "clbench-track-guard", *scratch],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,  # a cancelled CI job kills our whole group
    ) as guard:
        assert guard.stdin
        try:
            yield guard.stdin
        finally:
            guard.kill()


@contextmanager
def signals_interrupt() -> Iterator[None]:
    """A cancelled CI job or a closed terminal then cleans up as Ctrl-C does. `nohup` is respected."""
    numbers = [n for n in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)

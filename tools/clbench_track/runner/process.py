"""Runs a child process under watch, and leaves nothing of it behind."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from clbench_track.errors import TrackError

_POLL_SECONDS = 0.2
_REAP_SECONDS = 10  # a process stuck inside a driver may outlast even SIGKILL
_TAIL_BYTES = 1 << 16


@dataclass(frozen=True)
class Ending:
    status: int | None  # negative for a signal; None if the watcher stopped it
    stdout: str
    stderr: str

    def describe(self) -> str:
        if self.status is None:
            return "was stopped"
        # A wrapper script reports its child's signal as 128 plus the number.
        number = -self.status if self.status < 0 else self.status - 128
        if number in list(signal.Signals):
            return f"was killed by {signal.Signals(number).name}"
        return f"exited with status {self.status}"

    def last_words(self, lines: int) -> str:
        said = (self.stderr if self.stderr.strip() else self.stdout).splitlines()
        return "\n".join([line for line in said if line.strip()][-lines:])


def supervise(
    command: Sequence[str],
    keep_waiting: Callable[[], bool] = lambda: True,
    *,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    merge_output: bool = False,
) -> Ending:
    """Runs `command` until it ends or `keep_waiting` says no. Only the end of standard error is kept."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr, _signals_interrupt():
        try:
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=stderr if merge_output else stdout,
                stderr=stderr,
                cwd=folder,
                env=environment,
                start_new_session=True,  # so that one signal reaches its children too
            )
        except OSError as error:
            raise TrackError(f"cannot run {command[0]}: {error.strerror}") from None
        try:
            status = _wait(child, keep_waiting)
        finally:
            with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                if child.returncode is None:
                    os.killpg(child.pid, signal.SIGKILL)
                    child.wait(_REAP_SECONDS)
        stdout.seek(0)
        stderr.seek(max(stderr.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        return Ending(status, stdout.read().decode(errors="replace"), stderr.read().decode(errors="replace"))


def _wait(child: subprocess.Popen[bytes], keep_waiting: Callable[[], bool]) -> int | None:
    while True:
        with suppress(subprocess.TimeoutExpired):
            return child.wait(_POLL_SECONDS)
        if not keep_waiting():
            return None


@contextmanager
def _signals_interrupt() -> Iterator[None]:
    """A cancelled CI job or a closed terminal then cleans up as Ctrl-C does. `nohup` is respected."""
    numbers = [n for n in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)

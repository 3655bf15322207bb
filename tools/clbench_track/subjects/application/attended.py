"""Runs an application as if the user had started it."""

import os
import re
import resource
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.process import Ending
from clbench_track.subjects.application.descendants import wait_for_descendants
from clbench_track.subjects.application.execution import Execution
from clbench_track.subjects.application.journal import read_journals

_PASSED_ON = (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)
_WITNESS_SECONDS = 0.05


def run_attended(argv: Sequence[str], environment: Mapping[str, str], folder: Path) -> Execution:
    """With our terminal and our open files. A signal that is meant for us goes to it, and we outlive it.

    `folder` is where the environment has the layer write.
    """
    with _witness() as was_sent_to_all:
        began_ns, interrupted = time.monotonic_ns(), False
        child = _start(argv, environment)

        def pass_on(number: int, _: object) -> None:
            nonlocal interrupted
            interrupted = True
            if not was_sent_to_all(number):  # else it has had its own
                child.send_signal(number)

        before = {number: signal.signal(number, pass_on) for number in _PASSED_ON}
        try:
            status, ended_ns = child.wait(), time.monotonic_ns()
            left = wait_for_descendants(folder, lambda: not interrupted)
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
    return Execution(read_journals(folder), Ending(status), began_ns, ended_ns, left)


def _start(argv: Sequence[str], environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    before = signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    try:
        restore = not _caller_ignores_sigpipe()
        return subprocess.Popen(argv, env=environment, close_fds=False, restore_signals=restore)
    except OSError as error:
        raise TrackError(f"cannot run {argv[0]}: {error.strerror}") from None
    finally:
        signal.signal(signal.SIGXFSZ, before)


def _caller_ignores_sigpipe() -> bool:
    """Python ignores SIGPIPE and SIGXFSZ as it starts, and forgets what it inherited. So we ask our parent.

    One that ignores both is taken to be Python or Node, which reset them for their children.
    """
    with suppress(OSError):
        if mask := re.search(r"SigIgn:\s*(\w+)", Path(f"/proc/{os.getppid()}/status").read_text("latin-1")):
            pipe, size = (int(mask[1], 16) >> (n - 1) & 1 for n in (signal.SIGPIPE, signal.SIGXFSZ))
            return pipe > size
    return False


@contextmanager
def _witness() -> Iterator[Callable[[int], bool]]:
    """Tells whether a signal went to our whole group or job, by whether an idle child of ours got it too."""
    (questions, ask), (answers, answer) = os.pipe(), os.pipe()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _PASSED_ON)
    if (pid := os.fork()) == 0:
        try:
            os.close(ask)
            while number := os.read(questions, 1):
                os.write(answer, b"y" if signal.sigtimedwait(number, _WITNESS_SECONDS) else b"n")
        finally:
            os._exit(0)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    os.close(answer)

    def got(number: int) -> bool:
        os.write(ask, bytes([number]))
        return os.read(answers, 1) == b"y"

    try:
        yield got
    finally:
        for descriptor in (questions, ask, answers):
            os.close(descriptor)
        os.waitpid(pid, 0)


def end_as(status: int) -> int:
    """A shell, `make` or a test runner can tell a death by a signal from any exit status."""
    if status < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # ours would overwrite the application's
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
        return 128 - status
    return status

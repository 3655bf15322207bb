"""Runs one of an application's commands once, with nobody watching."""

import os
import signal
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from clbench_track.base.process import Ending, start
from clbench_track.subjects.application.descendants import descendants, wait_for_descendants
from clbench_track.subjects.application.journal import Journal, progress, read_journals
from clbench_track.subjects.application.layer import layer_environment
from clbench_track.subjects.subject import Invocation, Script
from clbench_track.subjects.watch import watcher


@dataclass(frozen=True)
class Execution:
    journals: Sequence[Journal]
    ending: Ending
    began_ns: int  # on the monotonic clock, as the journals' moments are
    ended_ns: int
    left_running: int = 0  # processes that outlived the command, and our patience
    stopped_for: str = ""  # why we killed it


def execute(
    argv: Sequence[str],
    invocation: Invocation,
    script: Script,
    variables: Mapping[str, str],
    time_limit: float,
    deadline: float,
) -> Execution:
    """No process of it is left afterwards."""
    with tempfile.TemporaryDirectory(prefix="clbench-track-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        environment = layer_environment(script.layer, folder, script.preload) | dict(variables)
        is_alive = watcher(invocation.stall_limit, deadline, lambda: progress(folder))
        stopped_for, began_ns = "", time.monotonic_ns()

        def keep_waiting() -> bool:
            nonlocal stopped_for
            if not is_alive():
                stopped_for = "gave no OpenCL command within --stall-limit, and was killed"
            elif time.monotonic_ns() - began_ns > 1e9 * time_limit:
                stopped_for = (
                    f"had not ended after {time_limit:.3g} s, and was killed; --timeout sets that limit"
                )
            return not stopped_for

        with start(
            argv, folder=invocation.folder, environment=environment, merge_output=True, scratch=[name]
        ) as child:
            # `finish` polls, and so learns of the end too late to time it.
            timer = ThreadPoolExecutor(1)
            ended = timer.submit(lambda: (child.process.wait(), time.monotonic_ns())[1])
            timer.shutdown(wait=False)
            try:
                ending = child.finish(keep_waiting)
                left = wait_for_descendants(folder, keep_waiting) if ending.status == 0 else 0
            finally:
                child.send(signal.SIGKILL, 0)
                for pid in descendants(folder):
                    with suppress(ProcessLookupError, PermissionError):
                        os.kill(pid, signal.SIGKILL)
        ended_ns = time.monotonic_ns() if ending.status is None else ended.result()
        return Execution(read_journals(folder), ending, began_ns, ended_ns, left, stopped_for)

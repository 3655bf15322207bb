"""Finds the processes that an application has left running, even those that have left its session."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from clbench_track.subjects.application.journal import progress
from clbench_track.subjects.application.layer import FOLDER_VARIABLE
from clbench_track.subjects.watch import watcher

_PATIENCE_SECONDS = 3
_POLL_SECONDS = 0.02


def descendants(folder: Path) -> list[int]:
    """Each has inherited the variable that names the journals' folder."""
    mark = b"\0" + os.fsencode(f"{FOLDER_VARIABLE}={folder}") + b"\0"
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError):
            if mark in b"\0" + Path("/proc", pid, "environ").read_bytes():
                found.append(int(pid))
    return found


def _surely_descendants(folder: Path) -> list[int]:
    """A process shows no variables while it starts another program, so we look again a moment later."""
    if found := descendants(folder):
        return found
    time.sleep(_POLL_SECONDS)
    return descendants(folder)


def wait_for_descendants(folder: Path, keep_waiting: Callable[[], bool] = lambda: True) -> int:
    """Waits for as long as they go on using OpenCL, and gives the number that are still running."""
    is_working = watcher(_PATIENCE_SECONDS, measure=lambda: progress(folder))
    while (left := _surely_descendants(folder)) and is_working() and keep_waiting():
        time.sleep(_POLL_SECONDS)
    return len(left)

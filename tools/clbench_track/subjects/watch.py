"""Tells a slow process from a hung one, where it does not report to us."""

import math
import time
from collections.abc import Callable

from clbench_track.subjects.subject import OutOfTimeError


def watcher(
    stall_limit: float,
    deadline: float = math.inf,
    measure: Callable[[], int] = lambda: 0,
    on_change: Callable[[], None] = lambda: None,
) -> Callable[[], bool]:
    """Says whether to keep waiting. `measure` gives a number that changes as the process gets on."""
    last, changed_at = 0, time.monotonic()

    def keep_waiting() -> bool:
        nonlocal last, changed_at
        if (now := time.monotonic()) > deadline:
            raise OutOfTimeError
        if (amount := measure()) != last:
            last, changed_at = amount, now
            on_change()
        return now - changed_at < stall_limit

    return keep_waiting

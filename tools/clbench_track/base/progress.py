"""Progress on standard error: a bar in a terminal, and lines in a log."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from clbench_track.base.escape import printable
from clbench_track.base.output import tell
from clbench_track.base.units import count

_LOG_SECONDS = 15
_CHANGING = threading.Lock()


@cache
def _bars() -> Progress:
    """Steps that run at once each have a line of it."""
    columns = BarColumn(bar_width=20), TextColumn("{task.description}", markup=False)
    # It redraws only on a change: an animation would take CPU time from the benchmark.
    return Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True)


@contextmanager
def bar(total: float, logs: bool = False) -> Iterator[Callable[[float, str], None]]:
    """Yields a function that takes the amount done, and a line. If it `logs`, a log gets one now and then."""
    console, logged = Console(stderr=True), time.monotonic()

    def log(_: float, line: str) -> None:
        nonlocal logged
        if logs and time.monotonic() - logged >= _LOG_SECONDS:
            logged = time.monotonic()
            tell(line)

    if not console.is_interactive:
        yield log
        return
    with _CHANGING:
        bars = _bars()
        bars.start()
        task = bars.add_task("", total=total)
    try:
        yield lambda done, line: bars.update(task, completed=done, description=printable(line), refresh=True)
    finally:
        with _CHANGING:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()


@contextmanager
def step(title: str, benchmarks: int, fleeting: bool = False) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the number finished. A fleeting step leaves no line in a terminal."""
    start = time.monotonic()
    with bar(benchmarks) as show:
        show(0, title)
        yield lambda finished: show(finished, f"{title}: {finished} of {benchmarks}")
    if not (fleeting and Console(stderr=True).is_interactive):
        tell(f"{title}: {count(benchmarks, 'benchmark')} in {time.monotonic() - start:.1f} s")


def summed(show: Callable[[int], None], parts: int) -> list[Callable[[int], None]]:
    """A function for each part of a job to call with the number that it has finished. `show` gets the sum."""
    finished = [0] * parts

    def report(part: int, number: int) -> None:
        finished[part] = number
        show(sum(finished))

    return [partial(report, part) for part in range(parts)]

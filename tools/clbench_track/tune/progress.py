"""Progress on standard error: a live line in a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from statistics import geometric_mean

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from clbench_track.output import tell
from clbench_track.tune.subject import Fate, Subject

_LOG_SECONDS = 15


@contextmanager
def showing(
    title: str, subjects: Sequence[Subject], start: float, budget: float
) -> Iterator[Callable[[], None]]:
    """Yields a function that brings the display up to date."""
    console = Console(stderr=True)
    logged = time.monotonic()

    def line() -> str:
        return f"{title}, {time.monotonic() - start:.0f} of {budget:.0f} s: {_state(subjects)}"

    def log() -> None:
        nonlocal logged
        if time.monotonic() - logged >= _LOG_SECONDS:
            logged = time.monotonic()
            tell(line())

    if not console.is_interactive:
        yield log
        return
    columns = BarColumn(bar_width=12), TextColumn("{task.description}", markup=False)
    # An animation would take CPU time from the benchmark.
    with Progress(*columns, console=console, auto_refresh=False, transient=True) as bar:
        task = bar.add_task(title, total=budget)
        yield lambda: bar.update(task, completed=time.monotonic() - start, description=line(), refresh=True)


def _state(subjects: Sequence[Subject]) -> str:
    tried = {
        (row, each.candidate) for row in subjects for each in row.attempts if each.fate is not Fate.CHECKED
    }
    every = [(row.times(), row.space.default) for row in subjects]
    gains = [times[default] / min(times.values()) for times, default in every if default in times]
    return f"{len(tried)} tried" + (f", about {geometric_mean(gains):.2f}× so far" if gains else "")

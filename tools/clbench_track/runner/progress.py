"""Progress on standard error: a bar in a terminal, and a line for each finished step anywhere."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from clbench_track.escape import printable
from clbench_track.output import tell
from clbench_track.units import count


@contextmanager
def step(title: str, benchmarks: int, fleeting: bool = False) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the number finished. A fleeting step leaves no line in a terminal."""
    start = time.monotonic()
    console = Console(stderr=True)
    if console.is_interactive:
        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
        # It redraws only on a change: an animation would take CPU time from the benchmark.
        with Progress(*columns, console=console, auto_refresh=False, transient=True) as bar:
            task = bar.add_task(printable(title), total=benchmarks)
            yield lambda finished: bar.update(task, completed=finished, refresh=True)
        if fleeting:
            return
    else:
        yield lambda _: None
    tell(f"{title}: {count(benchmarks, 'benchmark')} in {time.monotonic() - start:.1f} s")

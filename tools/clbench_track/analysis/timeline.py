"""What held a run up, and how busy the device was."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clbench_track.results.traced import TracedCommand


class Occupancy(NamedTuple):
    busy: int  # nanoseconds with at least one command running
    overlapped: int  # and with at least two


def critical_path(commands: Sequence[TracedCommand]) -> list[int]:
    """The last command to end, the dependency of it that ended last, and so on; earliest first."""
    path = []
    candidates: Sequence[int] = range(len(commands))
    while candidates:
        path.append(max(candidates, key=lambda index: (commands[index].end, index)))
        candidates = commands[path[-1]].dependencies
    return path[::-1]


def occupancy(commands: Iterable[TracedCommand]) -> Occupancy:
    edges = sorted(edge for command in commands for edge in ((command.start, 1), (command.end, -1)))
    busy = overlapped = running = previous = 0
    for time, change in edges:
        busy += (time - previous) * (running >= 1)
        overlapped += (time - previous) * (running >= 2)
        running, previous = running + change, time
    return Occupancy(busy, overlapped)

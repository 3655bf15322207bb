"""Benchmarks that ended while others began, which may be one benchmark under two names."""

from collections.abc import Collection
from dataclasses import dataclass

from clbench_track.analysis.history.series import Point, Series
from clbench_track.base.renames import likely_renames


@dataclass(frozen=True)
class Turnover:
    at: Point  # the first result after it
    ended: tuple[str, ...]
    began: tuple[str, ...]
    renames: dict[str, str]  # the likely ones


def find_turnovers(series: Series, names: Collection[str]) -> list[Turnover]:
    """Those that involve one of `names`. A result that merely ran fewer benchmarks is none."""
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    for index, point in enumerate(series.points):
        for name in (name for result in point.results for name in result.rows):
            first.setdefault(name, index)
            last[name] = index
    wanted, found = set(names), []
    for index in sorted(set(first.values()) & {place + 1 for place in last.values()}):
        ended = tuple(name for name, place in last.items() if place == index - 1)
        began = tuple(name for name, place in first.items() if place == index)
        if wanted & {*ended, *began}:
            found.append(Turnover(series.points[index], ended, began, likely_renames(ended, began)))
    return found

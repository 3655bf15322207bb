"""Where the method of timing changed within a series. Such a change moves some times, and is no step."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from clbench_track.analysis.history.series import Point, Series
from clbench_track.results.experiment import Aspect, differences, identity


class MethodChange(NamedTuple):
    at: Point  # the first result by the new method
    differences: tuple[str, ...]


def find_method_changes(series: Series) -> list[MethodChange]:
    return [
        MethodChange(after, found)
        for before, after in pairwise(series.points)
        if _can_throttle(after) and (found := differences(before.results[0], after.results[0], Aspect.METHOD))
    ]


def by_method(name: str, points: Sequence[Point]) -> list[list[Point]]:
    """The stretches within which a benchmark's times compare. Settling reaches only arithmetic."""
    if not any(_can_throttle(point) and row.flops for point in points for row in point.timed(name)):
        return [list(points)]
    return [
        list(same) for _, same in groupby(points, lambda point: identity(point.results[0], Aspect.METHOD))
    ]


def _can_throttle(point: Point) -> bool:
    return point.results[0].context.get("device_type") != "cpu"

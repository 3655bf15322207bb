"""The lasting steps of each benchmark in a series, sudden or slow."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from clbench_track.analysis.history.methods import by_method
from clbench_track.analysis.history.series import Point, Series
from clbench_track.results.experiment import Aspect, differences_for_row
from clbench_track.stats.changepoints import find_levels
from clbench_track.stats.creep import find_creeps


@dataclass(frozen=True)
class Step:
    name: str
    series: Series
    before: Point  # the last result at the old level
    after: Point  # the first result at the new one
    before_ns: float  # the two levels, for the latest work
    after_ns: float
    differences: tuple[str, ...]  # what differs between those two results
    gradual: bool  # a creep, over the results between those two

    @property
    def change(self) -> float:
        return self.after_ns / self.before_ns - 1


def find_steps(series: Series, threshold: float = 0.05, names: list[str] | None = None) -> list[Step]:
    """Steps of more than `threshold`, a fraction, in the order of the series."""
    names = series.names if names is None else names
    steps = [step for name in names for step in steps_of(name, series, threshold, len(names))]
    place = {point: index for index, point in enumerate(series.points)}
    return sorted(steps, key=lambda step: (place[step.after], -step.change))


def steps_of(name: str, series: Series, threshold: float, name_count: int) -> Iterator[Step]:
    """Those of one benchmark, among `name_count` that share the risk of a false step."""
    measured = series.times_ns(name)
    for points in by_method(name, list(measured)):
        yield from _steps_within(name, series, points, [measured[p] for p in points], threshold, name_count)


def _steps_within(
    name: str, series: Series, points: list[Point], times: list[float], threshold: float, name_count: int
) -> Iterator[Step]:
    work = series.work(name)
    logs, least_step = [math.log(time) for time in times], math.log1p(threshold)
    cuts = find_levels(logs, least_step, name_count)
    creeps = find_creeps(logs, cuts, least_step, name_count)
    # Each change is the last result at its old level, and the first at its new one.
    fitted = {(c.last_old, c.first_new): (math.exp(c.before), math.exp(c.after)) for c in creeps}
    sudden = [(cut - 1, cut) for cut in cuts if not any(cut in creep.replaces for creep in creeps)]
    changes = [(0, 0), *sorted([*sudden, *fitted]), (len(times) - 1, 0)]
    for (_, start), (last_old, first_new), (end, _) in zip(changes, changes[1:], changes[2:], strict=False):
        before, after = points[last_old], points[first_new]
        levels = fitted.get((last_old, first_new)) or (
            statistics.median(times[start : last_old + 1]),
            statistics.median(times[first_new : end + 1]),
        )
        found = differences_for_row(name, before.results, after.results, Aspect.CAUSES)
        if work and (ratio := f"{work[after] / work[before]:.4g}") != "1":
            found += (f"work ({ratio} times as much, so the times are scaled to equal work)",)
        yield Step(name, series, before, after, *levels, found, gradual=first_new > last_old + 1)

"""The steps that the latest results have brought to light, so that each is announced once."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache

from clbench_track.analysis.history.series import Point, Series
from clbench_track.analysis.history.steps import Step, steps_of
from clbench_track.results.model import Result
from clbench_track.stats.changepoints import LASTING


def find_new_steps(
    series: Series,
    is_new: Callable[[Result], bool],
    names: Collection[str],
    threshold_for: Callable[[str], float],
) -> list[Step]:
    """Those that did not show without the new results, and had not shown at any earlier commit."""
    place = {point: index for index, point in enumerate(series.points)}
    earlier: tuple[Point, ...] = ()
    for point in series.points:
        if results := tuple(result for result in point.results if not is_new(result)):
            earlier += (Point(results),)
            place[earlier[-1]] = place[point]

    @cache
    def steps(name: str, points: tuple[Point, ...]) -> list[Step]:
        return list(steps_of(name, replace(series, points=points), threshold_for(name), len(names)))

    def is_same(old: Step, new: Step) -> bool:
        """More results may move a step a little, lengthen a creep, or show that a step was part of one."""
        gap = max(place[old.before] - place[new.after], place[new.before] - place[old.after])
        return (old.change > 0) == (new.change > 0) and gap < LASTING - 1

    def is_known(step: Step) -> bool:
        # A step that is barely past the threshold comes and goes as results are added.
        lengths = range(len(earlier), sum(place[point] <= place[step.before] for point in earlier), -1)
        return any(is_same(old, step) for length in lengths for old in steps(step.name, earlier[:length]))

    return [step for name in names for step in steps(name, series.points) if not is_known(step)]

"""Each benchmark's time over commits, with its steps, in the form that the page draws."""

from collections.abc import Callable, Sequence

from clbench_track.history.series import Series
from clbench_track.history.steps import find_steps
from clbench_track.model import short_commit, short_name


def trend_data(every_series: Sequence[Series], wanted: Callable[[str], bool]) -> list[dict[str, object]]:
    """One entry for each series in which some benchmark was measured at several commits."""
    trends = (_trend(series, wanted) for series in every_series if _commit_count(series) > 1)
    return [trend for trend in trends if trend["benchmarks"]]


def _commit_count(series: Series) -> int:
    return len({point.commit for point in series.points} - {""})


def _trend(series: Series, wanted: Callable[[str], bool]) -> dict[str, object]:
    measured = {name: series.times_ns(name) for name in series.names if wanted(name)}
    times = {name: list(map(line.get, series.points)) for name, line in measured.items() if len(line) > 1}
    place = {point: index for index, point in enumerate(series.points)}
    return {
        "title": " · ".join(filter(None, (series.device, series.variant))) or "Results",
        "commits": [short_commit(point.commit) or "no commit" for point in series.points],
        "dates": [point.date.date().isoformat() if point.date else "" for point in series.points],
        "benchmarks": [[short_name(name), line] for name, line in times.items()],
        "steps": [
            {
                "name": short_name(step.name),
                "at": place[step.after],
                "before": step.before_ns,
                "after": step.after_ns,
                "differences": "; ".join(step.differences),
            }
            for step in find_steps(series, names=list(times))
        ],
    }

"""The stretches of a series in which a benchmark failed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from clbench_track.analysis.history.series import Point, Series
from clbench_track.results.model import Status


@dataclass(frozen=True)
class Outage:
    name: str
    last_good: Point | None  # none if it has failed from the start
    failed: tuple[Point, ...]
    mended: Point | None  # none if it still fails
    message: str  # of the first failure


def find_outages(series: Series, names: Sequence[str]) -> list[Outage]:
    """In the order of the series. One failed process makes a result failed."""
    failing = {
        name
        for point in series.points
        for result in point.results
        for name, row in result.rows.items()
        if row.status is Status.FAILED
    }
    outages = [outage for name in names if name in failing for outage in _outages_of(name, series)]
    return sorted(outages, key=lambda outage: series.points.index(outage.failed[0]))


def _outages_of(name: str, series: Series) -> Iterator[Outage]:
    def errors(point: Point) -> list[str]:
        rows = (result.rows[name] for result in point.results if name in result.rows)
        return [row.message for row in rows if row.status is Status.FAILED]

    ran = [point for point in series.points if errors(point) or point.timed(name)]
    stretches = [tuple(points) for _, points in groupby(ran, lambda point: bool(errors(point)))]
    for index, points in enumerate(stretches):
        if messages := errors(points[0]):
            last_good = stretches[index - 1][-1] if index else None
            mended = stretches[index + 1][0] if index + 1 < len(stretches) else None
            yield Outage(name, last_good, points, mended, messages[0])

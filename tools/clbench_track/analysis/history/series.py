"""Arranges results into series of commits, each of one experiment."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from statistics import median

from clbench_track.analysis.history.lineage import Lineage, trace_lineage
from clbench_track.base.groups import grouped
from clbench_track.base.names import short_name
from clbench_track.base.renames import Renames
from clbench_track.results.experiment import Aspect, identity, what_tells_apart
from clbench_track.results.model import Result, Row

_NO_DATE = datetime.min.replace(tzinfo=UTC)
_SAME_WORK = 1e-4  # a CSV rounds a rate to six digits


@dataclass(frozen=True, eq=False)
class Point:
    """The results of one commit, oldest first; or a single result that names no commit."""

    results: tuple[Result, ...]

    @property
    def commit(self) -> str:
        return self.results[0].commit

    @property
    def date(self) -> datetime | None:
        return self.results[0].date

    def timed(self, name: str) -> list[Row]:
        """The benchmark's row from each process that measured it."""
        return [row for result in self.results if (row := result.rows.get(name)) and row.time_ns]


@dataclass(frozen=True, eq=False)
class Series:
    device: str
    variant: str  # what tells it from the device's other series; empty if there is no other
    points: tuple[Point, ...]  # oldest first
    aside: tuple[Point, ...]  # those of commits that are not on the branch's first-parent line
    branch: str
    is_placed: bool  # whether git knows any of its commits

    @property
    def names(self) -> list[str]:
        return list(
            dict.fromkeys(name for point in self.points for result in point.results for name in result.rows)
        )

    def work(self, name: str) -> dict[Point, float]:
        """What one run of a benchmark does at each point; empty unless that is known, and changes."""
        rows = {point: timed[0] for point in self.points if (timed := point.timed(name))}
        work = {point: row.work for point, row in rows.items() if row.work}
        changes = sum(not math.isclose(*pair, rel_tol=_SAME_WORK) for pair in pairwise(work.values()))
        # Work holds still between edits. If it does not, it came from a rate over some other time.
        unsteady = 2 * changes >= len(work) and any(row.work_inferred for row in rows.values())
        comparable = len({row.headline for row in rows.values()}) == 1 and len(work) == len(rows)
        return work if changes and comparable and not unsteady else {}

    def times_ns(self, name: str) -> dict[Point, float]:
        """Where the work changed, each time is scaled to the latest work, so that it follows the rate."""
        work = self.work(name)
        latest = next(reversed(work.values()), 1.0)
        # The host's clock includes the launch, so only the clock of the latest result counts.
        clock = next((row.clock for point in reversed(self.points) for row in point.timed(name)), "")
        return {
            point: median(times) * (latest / work.get(point, latest))
            for point in self.points
            if (times := [row.time_ns for row in point.timed(name) if row.time_ns and row.clock == clock])
        }


def build_series(
    results: Sequence[Result], folders: Sequence[Path], renames: Renames, branch: str | None = None
) -> list[Series]:
    """Leaves vendor results out. Commits take their order from a git repository around one of `folders`."""
    own = sorted((result for result in results if not result.is_vendor), key=_age)
    lineage = trace_lineage({_hash(result.commit) for result in own}, folders, branch)
    every = []
    for _, on_model in sorted(grouped(own, lambda result: result.model).items()):
        experiments = grouped(on_model, lambda result: identity(result, Aspect.SERIES)).values()
        lanes = [lane for members in experiments for lane in _lanes(*_in_order(_points(members), lineage))]
        newest = [(line or aside)[-1].results[-1] for line, aside in lanes]
        every += [
            Series(
                result.device, variant, tuple(line), tuple(aside), lineage.branch, _is_placed(line, lineage)
            )
            for (line, aside), result, variant in zip(lanes, newest, what_tells_apart(newest), strict=True)
        ]
    return [_renamed(series, renames) for series in every]


def _age(result: Result) -> tuple[datetime, list[str]]:
    """By date, then by path, with run9 before run10."""
    return result.date or _NO_DATE, [part.zfill(20) for part in re.split(r"(\d+)", str(result.path))]


def _hash(commit: str) -> str:
    return commit.removesuffix("-dirty")


def _is_placed(points: list[Point], lineage: Lineage) -> bool:
    return any(_hash(point.commit) in lineage.ranks for point in points)


def _points(results: list[Result]) -> list[Point]:
    groups = grouped(results, lambda result: identity(result, Aspect.POINT) if result.commit else result)
    return [Point(tuple(members)) for members in groups.values()]


def _in_order(points: list[Point], lineage: Lineage) -> tuple[list[Point], list[Point]]:
    """The points on the line, and the rest. Those that git lacks stay where their dates put them."""
    ranks = lineage.ranks
    places = [index for index, point in enumerate(points) if _hash(point.commit) in ranks]
    line: list[Point] = []
    aside: list[Point] = []
    for index, point in enumerate(points):
        # A commit that git lacks, amid those of the line, is of a branch that is gone or was not fetched.
        amid = lineage.is_whole and point.commit and places and places[0] < index < places[-1]
        is_aside = _hash(point.commit) not in ranks and (amid or _hash(point.commit) in lineage.known)
        (aside if is_aside else line).append(point)
    known = (point for point in line if _hash(point.commit) in ranks)
    ordered = iter(sorted(known, key=lambda p: (ranks[_hash(p.commit)], p.commit.endswith("-dirty"))))
    return [next(ordered) if _hash(point.commit) in ranks else point for point in line], aside


def _lanes(line: list[Point], aside: list[Point]) -> list[tuple[list[Point], list[Point]]]:
    """A driver or library that replaced another is an event in a series. Two in use at once make two."""
    software = {point: identity(point.results[0], Aspect.SOFTWARE) for point in (*line, *aside)}
    last = {software[point]: index for index, point in enumerate(line)}
    lanes: list[tuple[list[Point], list[Point]]] = [([], [])]
    lane_of = {}
    for index, point in enumerate(line):
        if software[point] not in lane_of:
            free = [lane for lane in lanes if not lane[0] or last[software[lane[0][-1]]] < index]
            if not free:
                lanes.append(([], []))
            # Of several that have ended, it continues the one whose software is most like its own.
            lane_of[software[point]] = max(
                free or lanes[-1:],
                key=lambda lane: len({*software[point]} & {*software[lane[0][-1]]}) if lane[0] else 0,
            )
        lane_of[software[point]][0].append(point)
    for point in aside:
        lane_of.get(software[point], lanes[0])[1].append(point)
    return lanes


def _renamed(series: Series, renames: Renames) -> Series:
    """Gives each benchmark the name that it has last."""
    if not renames.table:
        return series
    results = [result for point in series.points for result in point.results]
    latest = {short_name(renames.apply(name)): name for result in results for name in result.rows}
    names = {name: latest[short_name(renames.apply(name))] for name in series.names}

    def rename(result: Result) -> Result:
        # A result that has both names holds two benchmarks.
        return replace(
            result, rows={n if names[n] in result.rows else names[n]: row for n, row in result.rows.items()}
        )

    return replace(series, points=tuple(Point(tuple(map(rename, point.results))) for point in series.points))

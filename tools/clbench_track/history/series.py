"""Arranges runs into one series of commits for each device and setting."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from clbench_track.experiment import Aspect, identity, what_tells_apart
from clbench_track.git import try_git
from clbench_track.model import Run

_NO_DATE = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, eq=False)
class Point:
    """The runs of one commit, oldest first; or a single run that names no commit."""

    runs: tuple[Run, ...]

    @property
    def commit(self) -> str:
        return self.runs[0].commit

    @property
    def date(self) -> datetime | None:
        return self.runs[0].date

    def times_ns(self, name: str) -> list[float]:
        """The benchmark's time in each process that measured it."""
        return [row.time_ns for run in self.runs if (row := run.rows.get(name)) and row.time_ns]


@dataclass(frozen=True, eq=False)
class Series:
    device: str
    variant: str  # what tells it from the device's other series; empty if there is no other
    points: tuple[Point, ...]  # oldest first

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for point in self.points for run in point.runs for name in run.rows))


def build_series(runs: Iterable[Run], repositories: Sequence[Path] = ()) -> list[Series]:
    """Leaves vendor results out. Commits take their order from whichever of `repositories` knows most."""
    own = sorted((run for run in runs if not run.is_vendor), key=_age)
    commits = {_hash(run.commit) for run in own}
    ranks = max((_ranks(commits, folder) for folder in repositories), key=len, default={})

    models: dict[str, dict[object, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in own:
        models[run.model][identity(run, Aspect.SERIES)].append(run)
    return [
        Series(runs[-1].device, variant, _in_order(_points(runs), ranks))
        for _, groups in sorted(models.items())
        for runs, variant in zip(
            groups.values(), what_tells_apart([g[0] for g in groups.values()], Aspect.SERIES), strict=True
        )
    ]


def _age(run: Run) -> tuple[datetime, list[str]]:
    """By date, then by path, with run9 before run10."""
    return run.date or _NO_DATE, [part.zfill(20) for part in re.split(r"(\d+)", str(run.path))]


def _hash(commit: str) -> str:
    return commit.removesuffix("-dirty")


def _points(runs: list[Run]) -> list[Point]:
    groups: dict[object, list[Run]] = defaultdict(list)
    for run in runs:
        groups[identity(run, Aspect.POINT) if run.commit else run].append(run)
    return [Point(tuple(members)) for members in groups.values()]


def _ranks(commits: set[str], folder: Path) -> dict[str, int]:
    """The place in history, parents first, of each commit that the repository has."""
    asked = sorted(commit for commit in commits if re.fullmatch(r"\w[\w./-]*", commit))
    query = "".join(f"{commit}^{{commit}}\n" for commit in asked)
    answers = (try_git(folder, "cat-file", "--batch-check=%(objectname)", stdin=query) or "").splitlines()
    known = {commit: full for commit, full in zip(asked, answers, strict=False) if " " not in full}
    if not known:
        return {}
    log = try_git(
        folder, "rev-list", "--date-order", "--reverse", "--stdin", stdin="\n".join(known.values()) + "\n"
    )
    place = {full: index for index, full in enumerate((log or "").splitlines())}
    return {commit: place[full] for commit, full in known.items() if full in place}


def _in_order(points: list[Point], ranks: dict[str, int]) -> tuple[Point, ...]:
    """Sorts the points that git knows among their own places; the others stay where their dates put them."""
    known = [point for point in points if _hash(point.commit) in ranks]
    ordered = iter(sorted(known, key=lambda p: (ranks[_hash(p.commit)], p.commit.endswith("-dirty"))))
    return tuple(next(ordered) if _hash(point.commit) in ranks else point for point in points)

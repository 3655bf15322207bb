"""Restates an application's totals for equal work, so that the two sides compare.

Two things are taken out of each process: chance or the clock deciding how many launches it made, and the
slowdown of parts that the user has accepted or ignores.
"""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clbench_track.analysis.compare.application import (
    LAUNCHES,
    Application,
    readings,
    total_time,
    typical_time,
)
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.pools import Pool
from clbench_track.base.names import short_name
from clbench_track.base.units import some
from clbench_track.results.model import Result, Row


@dataclass(frozen=True)
class Restatement:
    application: Application
    counts: Mapping[str, float]  # the launches that each total is scaled to
    excused: Mapping[str, float]  # the time that each part is taken to have kept

    @property
    def provisos(self) -> Iterator[str]:
        if self.counts:
            yield "judged by the launch, since the number of launches varies from run to run"
        if self.excused:
            yield f"leaves out the change in {some(map(short_name, self.excused))}"

    def of(self, pool: Pool) -> Pool:
        return replace(
            pool, results=tuple(replace(r, rows={**r.rows, **self._rows(r)}) for r in pool.results)
        )

    def _rows(self, result: Result) -> dict[str, Row]:
        application, rows = self.application, {n: row for n, row in result.rows.items() if row.time_ns}
        scales = {n: count / rows[n].counters[LAUNCHES] for n, count in self.counts.items() if n in rows}
        times = {name: total_time(rows[name]) for name in application.totals if name in rows}
        scaled = {name: time * scales.get(name, 1) for name, time in times.items()}
        factor = sum(scaled.values()) / sum(times.values()) if times else 1
        relief = {
            name: scaled.get(name, total_time(rows[name]) if name in rows else 0) - kept
            for name, kept in self.excused.items()
        }
        restated = {name: replace(rows[name], time_ns=scaled[name], commands=()) for name in scales}
        wholes = [name for name in application.wholes if name in rows]
        for name in (*wholes, *(name for name in application.sums if name in rows)):
            row = rows[name]
            # What comes before the first command does not grow with the launches.
            growth = total_time(rows[wholes[-1]] if row.is_whole else row) * (factor - 1)
            less = sum(time for part, time in relief.items() if _is_within(part, name, application))
            restated[name] = replace(row, time_ns=max(total_time(row) + growth - less, 1), commands=())
        return restated


def restatement(application: Application, policy: Policy) -> Restatement | None:
    """None where the rows compare as they are."""
    counts, excused = _counts_to_scale(application), _excused_slowdowns(application, policy)
    return Restatement(application, counts, excused) if counts or excused else None


def stops_anywhere(application: Application) -> bool:
    """Whether chance or the clock ends its main loop, so that no two runs need compute the same."""
    heaviest = max(application.totals, key=lambda name: typical_time(application.base, name), default="")
    if heaviest not in _counts_to_scale(application):
        return False
    old, young = _counts(application, heaviest)
    return len({*old}) > 1 or not _overlap(old, young)


def scatter_of_counts(application: Application) -> dict[str, float]:
    """For each total that is judged by the launch, the share by which its count varies between runs."""
    logs = {
        name: [np.log(side) for side in _counts(application, name)] for name in _counts_to_scale(application)
    }
    return {name: math.expm1(max(side.std(ddof=len(side) > 1) for side in own)) for name, own in logs.items()}


def _counts_to_scale(application: Application) -> Mapping[str, float]:
    scaling = Restatement(application, _varying_counts(application), {})
    return scaling.counts if scaling.counts and _is_judged_by_the_launch(scaling) else {}


def _varying_counts(application: Application) -> dict[str, float]:
    counts = {name: _counts(application, name) for name in application.totals if application.is_shared(name)}
    return {
        name: statistics.median(old) for name, (old, new) in counts.items() if len({*old}) + len({*new}) > 2
    }


def _is_judged_by_the_launch(scaling: Restatement) -> bool:
    """Whether the sides' counts differ only by chance, or because the time is fixed. Otherwise NEW really
    needs more launches or fewer, and its time shows what that costs."""
    application = scaling.application
    heaviest = max(scaling.counts, key=lambda name: typical_time(application.base, name))
    if _overlap(*_counts(application, heaviest)):
        return True
    whole = (heaviest, *application.sums, *application.wholes)[-1]

    def change(base: Pool, new: Pool) -> float:
        return abs(math.log((typical_time(new, whole) or 1) / (typical_time(base, whole) or 1)))

    pools = application.base, application.new
    return 2 * change(*pools) < change(*map(scaling.of, pools))


def _excused_slowdowns(application: Application, policy: Policy) -> dict[str, float]:
    def is_excused(name: str) -> bool:
        return policy.ignores(name) or any(accepted.covers(name) for accepted in policy.accepted)

    parts = [
        name
        for name, row in application.facts.items()
        if is_excused(name) and not row.is_whole and name not in application.sums and row.cache != "cold"
        if row.is_total or not is_excused(row.part_of)
    ]
    kept = {name: typical_time(application.base, name) for name in parts}
    return kept if sum(typical_time(application.new, name) for name in parts) > sum(kept.values()) else {}


def _is_within(part: str, whole: str, application: Application) -> bool:
    while part != whole and part in application.facts:
        part = application.facts[part].part_of
    return part == whole


def _counts(application: Application, name: str) -> tuple[list[float], list[float]]:
    return readings(application.base, name, LAUNCHES), readings(application.new, name, LAUNCHES)


def _overlap(old: Sequence[float], young: Sequence[float]) -> bool:
    return min(old) <= max(young) and min(young) <= max(old)

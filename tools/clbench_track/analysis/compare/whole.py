"""Judges an application as a whole: its times, its exact figures, and whether it did the job."""

import math
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from clbench_track.analysis.compare.application import LAUNCHES, Application, readings
from clbench_track.analysis.compare.counters import judge_counter
from clbench_track.analysis.compare.equal_work import restatement, scatter_of_counts, stops_anywhere
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.pools import Pool
from clbench_track.analysis.compare.times import judge_times
from clbench_track.analysis.compare.verdicts import Judgement, Verdict
from clbench_track.base.config import CounterGate
from clbench_track.base.names import short_name
from clbench_track.base.units import format_time
from clbench_track.results.application import EXACT_FIGURES, TIME_SHARES
from clbench_track.results.model import Row

_PER_LAUNCH = ("moved_bytes", "refused_calls")


def judge_whole(application: Application, rows: dict[str, Judgement], policy: Policy) -> Iterator[Judgement]:
    """Judgements that replace some of `rows`, and those of its counters."""
    base, new = application.base, application.new
    if restated := restatement(application, policy):
        base, new = restated.of(base), restated.of(new)
        changed = {*application.wholes, *application.sums, *restated.counts}
        for row in judge_times(base, new, policy):
            if row.name in changed and row.change is not None:
                yield replace(row, explanation=tuple(restated.provisos))

    configured = {gate.name for gate in policy.config.counters}
    gates = [(name, figure) for name in application.wholes[:1] for figure in EXACT_FIGURES]
    # A count is exact where a time is noisy. It gets a row of its own only where it has moved.
    gates += [
        (name, LAUNCHES)
        for name in filter(application.is_shared, application.totals)
        if len({*readings(base, name, LAUNCHES), *readings(new, name, LAUNCHES)}) > 1
    ]
    scatter = scatter_of_counts(application)
    for name, counter in gates:
        if name not in rows or rows[name].change is None or counter in configured:
            continue
        if readings(base, name, counter):
            threshold = max(policy.threshold_for(f"{short_name(name)} [{counter}]"), scatter.get(name, 0))
            sides = base.rows[name], new.rows[name]
            row = judge_counter(
                name, CounterGate(counter, False), *sides, threshold, policy.risk / len(gates)
            )
            if restated and restated.counts and counter in _PER_LAUNCH:
                row = _by_the_launch(row, application)
            if counter == "refused_calls" and row.verdict is Verdict.SLOWER:
                row = replace(row, explanation=(application.facts[name].label,))
            yield row


def _by_the_launch(row: Judgement, application: Application) -> Judgement:
    pools = application.base, application.new
    old, young = (statistics.median(readings(pool, row.benchmark, LAUNCHES)) for pool in pools)
    if row.verdict is Verdict.SLOWER and row.change and 1 + row.change <= young / old * (1 + row.threshold):
        return replace(row, verdict=Verdict.SAME, reason="it grew only with the number of launches")
    return row


def doubts(application: Application) -> Iterator[str]:
    """Why NEW may not be doing BASE's job, or was not seen to."""
    rows = [row for name in application.facts for row in application.new.rows.get(name, ())]
    yield from dict.fromkeys(row.unmeasured for row in rows if row.unmeasured)
    if any(row.reads == "differ" for row in rows) and not stops_anywhere(application):
        yield "NEW's results differ from BASE's, which are the same in each run"
    if not any(row.verified for row in rows) and (fall := _fall_in_work(application)):
        yield f"NEW does far less than BASE ({fall})"


def _fall_in_work(application: Application) -> str:
    """Empty unless the launches and the work-items both fall by more than half, and the time with them."""
    kernels = [name for name in application.totals if not application.facts[name].host_dependent]
    if any(
        name not in application.base.rows for name in kernels
    ):  # it may do the work of those that are gone
        kernels = list(filter(application.is_shared, kernels))

    def work(pool: Pool) -> list[tuple[float, ...]]:
        """The launches, the work-items and the time, each over the processes."""
        runs = [[result.rows[name] for name in kernels if name in result.rows] for result in pool.results]
        return list(zip(*map(_work, runs), strict=True))

    failed = any(row.message and row.is_whole for row in application.facts.values())
    if failed or not all(map(application.is_shared, application.sums)):
        return ""
    (launches, items, time), (few_launches, few_items, less_time) = (
        work(application.base),
        work(application.new),
    )
    if (
        2 * max(few_launches) < min(launches)
        and 2 * max(few_items) <= min(items)
        and min(less_time) < min(time)
    ):
        return f"{max(few_launches):,.0f} launches in place of {min(launches):,.0f}"
    return ""


def _work(rows: Sequence[Row]) -> tuple[float, float, float]:
    items = sum(each.count * math.prod(each.global_size) for row in rows for each in row.commands)
    return sum(row.counters.get(LAUNCHES, 0) for row in rows), items, sum(row.time_ns or 0 for row in rows)


def remarks(application: Application) -> Iterator[str]:
    """Where the time went, and what else the reader should know."""
    pools = application.base, application.new

    def times(sides: Iterable[Sequence[float]]) -> str:
        return " → ".join(format_time(statistics.median(own or [0])) for own in sides)

    def times_of(name: str) -> str:
        return times([row.time_ns or 0 for row in pool.rows[name]] for pool in pools)

    for wall in application.wholes[:1]:
        shares = {title: [readings(pool, wall, key) for pool in pools] for key, title in TIME_SHARES.items()}
        listed = "; ".join(
            f"{title} {times(sides)}" for title, sides in shares.items() if any(map(any, sides))
        )
        yield f"{short_name(wall)} took {times_of(wall)}: {listed}."
        for name, row in application.facts.items():
            if row.cache == "cold" and application.is_shared(name):
                advice = f" To gate that, name {short_name(name)} in [thresholds]."
                taken = f"With the driver's cache empty, building programs took {times_of(name)}."
                yield taken + advice * (len(application.new.rows[name]) == 1)
        if application.ran_the_same_files:
            yield "No edit reaches a file that the application opens."
        if (reads := application.facts[wall].reads) == "none":
            yield "The results were not compared, since nothing is read back. `check` can judge them."
        elif reads == "vary" or (reads and stops_anywhere(application)):
            yield "The results were not compared, since they vary from run to run. `check` can judge them."
        elif reads or (not application.facts[wall].verified and _fall_in_work(application)):
            yield "To have NEW's results judged right or wrong, set `check` in the configuration."

"""Judges each benchmark's time."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from clbench_track.analysis.compare.application import applications
from clbench_track.analysis.compare.estimates import judge_estimates, unestimated
from clbench_track.analysis.compare.explanation import command_changes, explain
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.pools import Pool, hosts_differ, lock_step_rows, ran_in_lock_step
from clbench_track.analysis.compare.verdicts import Judgement, Verdict, as_change, decide, limit_of
from clbench_track.analysis.compare.work import work_ratio
from clbench_track.base.groups import one_of_each
from clbench_track.base.units import format_time, some
from clbench_track.results.experiment import difference_in_state, differences_for_row
from clbench_track.results.model import Rate, Row, Status
from clbench_track.stats.evidence import Array, Sample, gather
from clbench_track.stats.intervals import FIRST_LOOK, MOST_RUNS, Interval, estimate
from clbench_track.stats.outliers import without_wild

_MOST_WARNINGS = 4
_LONGER_TAIL = 1.5


def judge_times(base: Pool, new: Pool, policy: Policy) -> list[Judgement]:
    same_device = base.machine == new.machine
    rows, samples = {}, {}
    for name in base.rows | new.rows:
        old, young = base.rows.get(name, []), new.rows.get(name, [])
        found = differences_for_row(name, base.results, new.results) if old and young else ()
        row = _describe(
            name, old, young, policy.threshold_for(name), (*found, *difference_in_state(old, young))
        )
        if outcome := _without_times(old, young, same_device):
            row = replace(row, verdict=outcome[0], reason=outcome[1])
        elif row.base_ns and row.new_ns and young[0].is_simulated:
            sample = _sample(name, base, new, same_device and not found and bool(young[0].kernels))
            row = judge_estimates(row, sample)
        elif row.base_ns and row.new_ns:
            samples[name] = _sample(name, base, new, same_device and not found and bool(young[0].kernels))
            if _has_slow_runs(samples[name]) and _processes(samples[name]) >= FIRST_LOOK:
                row, samples[name] = _by_means(row, samples[name])
        else:
            row = _without_ratio(row)
        rows[name] = row

    if samples:  # rows that the filter hides still show how the machine behaves
        harmless = {name for name in samples if policy.ignores(name) or rows[name].is_ceiling}
        harmless.update(*(each.minor_parts(policy) for each in applications(base, new)))
        gated = [policy.includes(name) and name not in harmless for name in samples]
        evidence = without_wild(gather(list(samples.values())))
        intervals = estimate(
            evidence,
            np.array([limit_of(rows[name].threshold) for name in samples]),
            np.array(gated) & policy.shares_risk,
            policy.risk,
            interleaved=policy.interleaved or ran_in_lock_step(base, new),
            hosts_differ=hosts_differ(base, new),
        )
        for index, (name, sample) in enumerate(samples.items()):
            row = _without_wild(rows[name], sample, (evidence.base[index], evidence.new[index]))
            row = _unless_in_doubt(_with_interval(row, sample, intervals[index]), sample)
            rows[name] = _explained(row, sample)
    return [row for name, row in rows.items() if policy.includes(name)]


def _sample(name: str, base: Pool, new: Pool, same_code: bool) -> Sample:
    paired = lock_step_rows(name, base, new)
    old, young = paired or ([row for row in pool.rows[name] if row.time_ns] for pool in (base, new))
    return Sample(old, young, work_ratio(old, young, same_code), paired=bool(paired))


def _has_slow_runs(sample: Sample) -> bool:
    """Whether the mean run lies much further above the median in each of NEW's processes than in BASE's."""
    old, young = (
        [row.counters.get("mean_ns", 0) / (row.time_ns or 1) for row in rows]
        for rows in (sample.base, sample.new)
    )
    return min(old) > 0 and min(young) > _LONGER_TAIL * max(old)


def _processes(sample: Sample) -> int:
    return min(len(sample.base), len(sample.new))


def _by_means(row: Judgement, sample: Sample) -> tuple[Judgement, Sample]:
    old, young = (
        [replace(own, time_ns=own.counters["mean_ns"]) for own in rows] for rows in (sample.base, sample.new)
    )
    warning = "NEW: a few runs are far slower than the rest, so mean times are compared"
    means = _describe(row.name, old, young, row.threshold, row.differences)
    return replace(means, warnings=(*row.warnings, warning)), replace(sample, base=old, new=young)


def _describe(
    name: str, base: Sequence[Row], new: Sequence[Row], threshold: float, differences: tuple[str, ...]
) -> Judgement:
    """The facts of a row, before any verdict."""
    base_times, new_times = (tuple(r.time_ns for r in rows if r.time_ns is not None) for rows in (base, new))
    new_failed = any(row.status is Status.FAILED for row in new)
    warnings = one_of_each(
        f"{side}: {r.warning}" for side, rows in (("BASE", base), ("NEW", new)) for r in rows if r.warning
    )
    return Judgement(
        name,
        Verdict.INCONCLUSIVE,
        "",
        threshold,
        base_ns=_centre(base_times),
        new_ns=None if new_failed else _centre(new_times),
        base_rate=_rate(base),
        new_rate=None if new_failed else _rate(new),
        base_times_ns=base_times,
        new_times_ns=new_times,
        differences=differences,
        warnings=tuple(warnings[:_MOST_WARNINGS]),
        is_ceiling=any(row.is_ceiling for row in (*base, *new)),
    )


def _without_times(base: Sequence[Row], new: Sequence[Row], same_device: bool) -> tuple[Verdict, str] | None:
    """The verdict on a row that did not run on both sides, or whose times cannot be compared."""
    old, young = ({row.status: row.message for row in rows} for rows in (base, new))
    if Status.FAILED in young:
        when = "fails on both sides" if Status.FAILED in old else "now fails" if base else "is new, and fails"
        return Verdict.FAILED, f"{when}: {young[Status.FAILED]}"
    if not new:
        return Verdict.MISSING, "not in NEW"
    if not base:
        return Verdict.ADDED, "not in BASE"
    if doubt := unestimated(base, new):
        return Verdict.INCONCLUSIVE, doubt
    if Status.OK not in young:
        why = young[Status.SKIPPED] or "no reason given"
        if Status.OK in old and same_device:
            if all(row.too_long for row in new):
                return Verdict.INCONCLUSIVE, f"ran in BASE, and NEW judged it too long: {why}"
            return Verdict.FAILED, f"ran in BASE, and the same device now skips it: {why}"
        return (
            Verdict.SKIPPED,
            f"skipped {'on both sides' if set(old) == {Status.SKIPPED} else 'in NEW'}: {why}",
        )
    if Status.OK not in old:
        status, why = next(iter(old.items()))
        return Verdict.SKIPPED, f"runs now, but {status} in BASE: {why or 'no reason given'}"
    if idle := sorted(_outputs(base, written=True) & _outputs(new, written=False)):
        return Verdict.FAILED, f"no longer writes its output {some(idle)}, which BASE wrote"
    if len({row.clock for row in (*base, *new) if row.status is Status.OK}) > 1:
        return Verdict.INCONCLUSIVE, "some processes timed it by the host's clock and some by the device's"
    return None


def _outputs(rows: Sequence[Row], written: bool) -> set[str]:
    """Those that every process wrote, or that none did."""
    ran = [row for row in rows if row.status is Status.OK]
    return {name for name in ran[0].written if all(row.written.get(name) is written for row in ran)}


def _without_ratio(row: Judgement) -> Judgement:
    if row.base_ns == row.new_ns == 0:
        return replace(row, verdict=Verdict.SAME, reason="the time is zero on both sides")
    side, time = ("NEW", row.new_ns) if row.base_ns else ("BASE", row.base_ns)
    fault = "is zero" if time == 0 else "is not a usable number"
    return replace(row, reason=f"no ratio, as the time in {side} {fault}; check that it measures real work")


def _with_interval(row: Judgement, sample: Sample, interval: Interval) -> Judgement:
    limit = limit_of(row.threshold)
    verdict, reason = decide(interval.centre, interval.half_width, row.threshold)
    processes = None
    if verdict is Verdict.INCONCLUSIVE:
        processes = interval.runs_to_settle(limit)
        processes = processes and max(processes, _processes(sample) + 1)
        reason = _advice(processes, sample)
    elif verdict is not Verdict.SLOWER and _has_slow_runs(sample):  # too few processes to rule out chance
        verdict, processes = Verdict.INCONCLUSIVE, FIRST_LOOK
        reason = f"a few of NEW's runs are far slower than the rest; {_advice(processes, sample)}"
    if (ratio := sample.work_ratio) != 1:
        work = f"work (NEW does {ratio:.4g} times as much, so the change is for equal work)"
        row = replace(row, work_ratio=ratio, differences=(*row.differences, work))
    return replace(
        row,
        verdict=verdict,
        reason=reason,
        change=as_change(interval.centre),
        low=as_change(interval.centre - interval.half_width),
        high=as_change(interval.centre + interval.half_width),
        detectable=as_change(interval.detectable(limit)),
        runs_needed=processes,
    )


def _unless_in_doubt(row: Judgement, sample: Sample) -> Judgement:
    """Withholds a good verdict that the data do not bear out. More processes would not help."""
    if row.verdict is Verdict.FASTER and (row.new_ns or 0) > (row.base_ns or 0):
        doubt = "its time grew, and only the work that it states makes that a gain"
    elif row.verdict in (Verdict.SAME, Verdict.FASTER) and any(map(_is_doubted, (sample.base, sample.new))):
        doubt = f"it would be {row.verdict}, but for the warning about its timing"
    else:
        return row
    return replace(row, verdict=Verdict.INCONCLUSIVE, reason=doubt, withheld=row.verdict)


def _is_doubted(rows: Sequence[Row]) -> bool:
    """A warning that few processes give is the machine's doing, and the median of their times bears it."""
    return 2 * sum(row.timing_warning for row in rows) >= len(rows)


def _without_wild(row: Judgement, sample: Sample, kept: Sequence[Array]) -> Judgement:
    """Shows the processes that were judged, and says what was set aside if that could matter."""
    sides = sample.base, sample.new
    old, young = (list(compress(rows, np.isfinite(logs))) for rows, logs in zip(sides, kept, strict=True))
    if len(old) + len(young) == len(sample.base) + len(sample.new):
        return row
    centres = [_centre([own.time_ns or 0 for own in rows]) or 0 for rows in (old, young)]
    warnings = [
        f"{side}: a process that took {format_time(time)} was set aside{' with its round' * sample.paired}"
        for side, rows, logs, centre in zip(("BASE", "NEW"), sides, kept, centres, strict=True)
        for time in (own.time_ns or 0 for own in compress(rows, np.isnan(logs)))
        if abs(math.log(time) - math.log(centre)) > limit_of(row.threshold)
    ]
    return replace(
        row,
        base_ns=centres[0],
        new_ns=centres[1],
        base_rate=_rate(old),
        new_rate=_rate(young),
        warnings=(*row.warnings, *warnings),
    )


def _explained(row: Judgement, sample: Sample) -> Judgement:
    if row.verdict is Verdict.SAME or not (sample.new[0].commands or sample.new[0].work_id):
        return row
    base_ns, new_ns = row.base_ns or 0, (row.new_ns or 0) / row.work_ratio
    commands = command_changes(sample.base, sample.new, base_ns, new_ns)
    if row.verdict is Verdict.INCONCLUSIVE and not row.is_suspect:
        return replace(row, commands=commands)  # there may be nothing to explain
    phrases = explain(commands, new_ns - base_ns, (sample.base[0].work_id, sample.new[0].work_id))
    proviso = "" if row.work_ratio == 1 else "for equal work, "
    return replace(row, commands=commands, explanation=tuple(proviso + phrase for phrase in phrases))


def _advice(processes: int | None, sample: Sample) -> str:
    if processes is None:
        return f"{MOST_RUNS} processes a side would not settle it; use a quieter machine or another threshold"
    rows = (*sample.base, *sample.new)
    if len(rows) == 2 and any(row.spread is None and "noise_percent" not in row.counters for row in rows):
        return (
            f"one sample allows no significance test; it needs repetitions, or {processes} processes a side"
        )
    return f"about {processes} processes a side should settle it"


def _centre(values: Sequence[float]) -> float | None:
    """The geometric mean, so that the two times shown give the change shown."""
    positive = [value for value in values if value > 0]
    if len(set(positive)) > 1:
        return statistics.geometric_mean(positive)
    return max(values, default=None)


def _rate(rows: Sequence[Row]) -> Rate | None:
    rates = [rate for row in rows if (rate := row.rate)]
    value = _centre([rate.value for rate in rates if rate.unit == rates[0].unit])
    return Rate(value, rates[0].unit) if value else None

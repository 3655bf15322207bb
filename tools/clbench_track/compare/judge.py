"""Gives each benchmark of two pools its verdict."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace

from clbench_track.compare.drift import recording_shift, survey
from clbench_track.compare.evidence import Evidence, gather
from clbench_track.compare.intervals import MOST_RUNS, Interval, estimate, runs_to_settle
from clbench_track.compare.policy import Policy
from clbench_track.compare.pools import Pool
from clbench_track.compare.verdicts import Judgement, Verdict, as_change
from clbench_track.experiment import differences_for_row
from clbench_track.model import Rate, Row, Status

_RANK = {verdict: rank for rank, verdict in enumerate(Verdict)}
_ROUNDING = 1e-9  # keeps a change of exactly the threshold on one side of it, in any unit


def judge(base: Pool, new: Pool, policy: Policy) -> list[Judgement]:
    """Worst first."""
    same_device = base.model == new.model
    work_ratios = {
        name: 1.0 if same_device else _work_ratio(base.rows[name], new.rows[name])
        for name in base.rows.keys() & new.rows.keys()
    }
    evidence = {
        name: (old, young)
        for name, ratio in work_ratios.items()
        if (old := gather(base.rows[name])) and (young := gather(_sped_up(new.rows[name], ratio)))
    }
    machine = survey(list(evidence.values()))  # rows that the filter hides still show how busy it was
    # Bonferroni's correction, which holds however the rows correlate.
    risk = policy.risk / max(sum(map(policy.includes, evidence)), 1)

    judgements = []
    for name in filter(policy.includes, base.rows | new.rows):
        old_rows, new_rows = base.rows.get(name, []), new.rows.get(name, [])
        judgement = _describe(name, old_rows, new_rows, policy.threshold_for(name))
        if outcome := _without_times(old_rows, new_rows, same_device):
            judgement = replace(judgement, verdict=outcome[0], reason=outcome[1])
        elif name in evidence:
            interval = estimate(*evidence[name], machine, risk)
            if not policy.interleaved:
                interval = interval.no_narrower_than(recording_shift(*evidence[name]))
            judgement = _with_interval(judgement, *evidence[name], interval, risk)
        else:
            judgement = _without_ratio(judgement)
        found = differences_for_row(name, base.runs, new.runs) if old_rows and new_rows else ()
        if (ratio := work_ratios.get(name, 1.0)) != 1:
            judgement = replace(judgement, work_ratio=ratio)
            found += (f"work (NEW does {ratio:.4g} times as much, so the change is for equal work)",)
        judgements.append(
            replace(judgement, differences=found, exemption=_exemption(judgement, policy, same_device))
        )
    return sorted(judgements, key=_worst_first)


def _work_ratio(base: Sequence[Row], new: Sequence[Row]) -> float:
    """How many times as much work NEW does. Some benchmarks size theirs to fill the device."""
    old, young = (next((row.work for row in rows if row.work), 0) for rows in (base, new))
    return young / old if old and young and not math.isclose(young, old, rel_tol=0.02) else 1.0


def _sped_up(rows: Sequence[Row], factor: float) -> Sequence[Row]:
    if factor == 1:
        return rows
    return [
        replace(
            r, time_ns=r.time_ns and r.time_ns / factor, samples_ns=tuple(t / factor for t in r.samples_ns)
        )
        for r in rows
    ]


def _describe(name: str, base: Sequence[Row], new: Sequence[Row], threshold: float) -> Judgement:
    """The facts of a row, before any verdict."""
    base_times, new_times = (tuple(r.time_ns for r in rows if r.time_ns is not None) for rows in (base, new))
    new_failed = any(row.status is Status.FAILED for row in new)
    warnings = {
        f"{side}: {r.warning}": None
        for side, rows in (("BASE", base), ("NEW", new))
        for r in rows
        if r.warning
    }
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
        warnings=tuple(warnings)[:4],
        is_ceiling=any(row.is_ceiling for row in (*base, *new)),
    )


def _without_times(base: Sequence[Row], new: Sequence[Row], same_device: bool) -> tuple[Verdict, str] | None:
    """The verdict on a row that did not run on both sides."""
    old, young = ({row.status: row.message for row in rows} for rows in (base, new))
    if Status.FAILED in young:
        when = "fails on both sides" if Status.FAILED in old else "now fails" if base else "is new, and fails"
        return Verdict.FAILED, f"{when}: {young[Status.FAILED]}"
    if not new:
        return Verdict.MISSING, "not in NEW"
    if not base:
        return Verdict.ADDED, "not in BASE"
    if Status.OK not in young:
        why = young[Status.SKIPPED] or "no reason given"
        if Status.OK in old and same_device:
            return Verdict.FAILED, f"ran in BASE, and the same device now skips it: {why}"
        return (
            Verdict.SKIPPED,
            f"skipped {'on both sides' if set(old) == {Status.SKIPPED} else 'in NEW'}: {why}",
        )
    if Status.OK not in old:
        status, why = next(iter(old.items()))
        return Verdict.SKIPPED, f"runs now, but {status} in BASE: {why or 'no reason given'}"
    return None


def _without_ratio(row: Judgement) -> Judgement:
    if row.base_ns == row.new_ns == 0:
        return replace(row, verdict=Verdict.SAME, reason="the time is zero on both sides")
    side, time = ("NEW", row.new_ns) if row.base_ns else ("BASE", row.base_ns)
    fault = "is zero" if time == 0 else "is not a usable number"
    return replace(row, reason=f"no ratio, as the time in {side} {fault}; check that it measures real work")


def _with_interval(
    row: Judgement, base: Evidence, new: Evidence, interval: Interval, risk: float
) -> Judgement:
    # In logarithms a slowdown and the speed-up that undoes it are the same size, so the sides can be swapped.
    limit, size = math.log1p(row.threshold) + _ROUNDING, abs(interval.centre)
    threshold = f"the {row.threshold * 100:g}% threshold"
    runs = None
    if size > limit and size > interval.half_width:
        verdict = Verdict.SLOWER if interval.centre > 0 else Verdict.FASTER
        reason = f"past {threshold}, and the interval excludes zero"
    elif size + interval.half_width <= limit:
        verdict, reason = Verdict.SAME, f"the interval lies within {threshold}"
    else:
        verdict = Verdict.INCONCLUSIVE
        runs = runs_to_settle(interval, limit, risk)
        runs = runs and max(runs, min(base.processes, new.processes) + 1)
        reason = _advice(runs, base, new)
    return replace(
        row,
        verdict=verdict,
        reason=reason,
        change=as_change(interval.centre),
        low=as_change(interval.centre - interval.half_width),
        high=as_change(interval.centre + interval.half_width),
        detectable=as_change(interval.detectable(limit)),
        runs_needed=runs,
    )


def _advice(runs: int | None, base: Evidence, new: Evidence) -> str:
    if runs is None:
        return f"{MOST_RUNS} runs a side would not settle it; use a quieter machine or another threshold"
    if base.processes == new.processes == 1 and None in (base.noise, new.noise):
        return f"one sample allows no significance test; it needs repetitions, best as {runs} runs a side"
    return f"about {runs} runs a side should settle it"


def _exemption(row: Judgement, policy: Policy, same_device: bool) -> str:
    if row.is_ceiling:
        return "measures the machine"
    if policy.ignores(row.name):
        return "ignored by the configuration"
    return "" if same_device or row.verdict is Verdict.FAILED else "the devices differ"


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


def _worst_first(row: Judgement) -> tuple[int, bool, float, str]:
    return _RANK[row.verdict], bool(row.exemption), -round(row.change or 0, 9), row.name

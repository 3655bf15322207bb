"""Judges simulated times. They are the same in every process, so they need no interval."""

import math
from collections.abc import Sequence
from dataclasses import replace

from clbench_track.analysis.compare.verdicts import Judgement, Verdict, as_change, decide
from clbench_track.results.model import Row, Status
from clbench_track.stats.evidence import Sample


def judge_estimates(row: Judgement, sample: Sample) -> Judgement:
    old, young = sample.base[0], sample.new[0]
    centre = math.log((row.new_ns or 1) / (row.base_ns or 1) / sample.work_ratio)
    verdict, _ = decide(centre, 0, row.threshold)
    side = "within" if verdict is Verdict.SAME else "past"
    bounds = [f"bound by {young.bound}"] + [f"BASE was bound by {old.bound}"] * (old.bound != young.bound)
    change = as_change(centre)
    return replace(
        row,
        verdict=verdict,
        reason=f"the simulated change is {side} the {row.threshold * 100:g}% threshold",
        change=change,
        low=change,
        high=change,
        work_ratio=sample.work_ratio,
        explanation=() if verdict is Verdict.SAME else tuple(bounds),
    )


def unestimated(base: Sequence[Row], new: Sequence[Row]) -> str:
    """Why the simulator leaves a row undecided, if it does."""
    ran = {row.is_simulated for row in (*base, *new) if row.status is Status.OK}
    if len(ran) > 1:
        return "one side's time is simulated and the other's is measured, so they are not compared"
    refused = [row for row in (*base, *new) if row.is_simulated and row.status is Status.SKIPPED]
    is_unchanged = base[0].work_id and base[0].work_id == new[0].work_id
    # A row that only NEW cannot simulate fails, as any does that BASE ran and NEW skips.
    if base[0] in refused and not is_unchanged:
        return f"its work may have changed, and BASE was {base[0].message}"
    return ""

"""Rows that are parts of a total, as in an application's results.

A total keeps its name when its parts change shape or number, so it is what judges those changes.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.pools import Pool
from clbench_track.analysis.compare.verdicts import Judgement, Verdict
from clbench_track.base.config import CounterGate
from clbench_track.base.names import short_name
from clbench_track.results.model import Row

_LAUNCHES = CounterGate("launches", higher_is_better=False)
_SLIGHT = 0.1  # of the time by which the whole may grow


def launch_gates(base: list[Row], new: list[Row], policy: Policy) -> list[CounterGate]:
    """A count is exact where a time is noisy. It gets a row of its own only where it has moved."""
    counts = {row.counters.get(_LAUNCHES.name) for row in (*base, *new)}
    configured = any(gate.name == _LAUNCHES.name for gate in policy.config.counters)
    return [_LAUNCHES] if new[0].is_total and new[0].part_of and len(counts) > 1 and not configured else []


def with_totals(rows: Mapping[str, Judgement], base: Pool, new: Pool, policy: Policy) -> Iterator[Judgement]:
    """The judgements that change because another row covers them."""
    facts = {name: own[0] for name, own in (base.rows | new.rows).items()}
    newcomers = {
        facts[name].part_of
        for name, row in rows.items()
        if row.verdict is Verdict.ADDED
        and name in facts
        and facts[name].is_total
        and not _excused(name, policy)
    }
    whole = next((rows.get(name) for name, own in facts.items() if own.is_total and not own.part_of), None)
    for name, row in rows.items():
        if not (own := facts.get(row.benchmark)):
            continue
        total = rows.get(own.part_of)
        if row.verdict in (Verdict.MISSING, Verdict.ADDED) and not own.is_total and not row.reading:
            if total and total.change is not None:
                covered = f"judged as part of {short_name(total.name)}"
                yield replace(row, exemption=covered, explanation=(covered,))
        # Else each slowdown would fail twice, and accepting or ignoring its own row would not do.
        elif own.is_total and not own.part_of and name not in newcomers and row.change is not None:
            yield replace(row, exemption="its parts are judged one by one")
        elif row.is_open and not row.reading and _is_slight(row, own, whole):
            yield replace(row, exemption="undecided, and too small a part of the whole to matter")


def _is_slight(row: Judgement, own: Row, whole: Judgement | None) -> bool:
    """Whether the top of its interval would add next to nothing. A few short transfers rarely settle."""
    if whole is None or not own.part_of:
        return False
    runs = 1 if own.is_total else own.counters.get(_LAUNCHES.name, math.inf)
    most_extra_ns = runs * (row.base_ns or 0) * row.work_ratio * (row.high or 0)
    return most_extra_ns < _SLIGHT * row.threshold * (whole.base_ns or 0)


def _excused(name: str, policy: Policy) -> bool:
    return policy.ignores(name) or any(accepted.covers(name) for accepted in policy.accepted)

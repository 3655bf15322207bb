"""Judges the counters that the configuration names, and notices large changes in the others."""

import math
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scipy.special import stdtrit

from clbench_track.analysis.compare.pools import Pool
from clbench_track.analysis.compare.verdicts import Judgement, Reading, Verdict, as_change, decide
from clbench_track.base.config import CounterGate
from clbench_track.base.names import short_name
from clbench_track.base.units import format_number
from clbench_track.results.model import RATES, Row

_BLIND_DRIFT = 0.05  # assumed for a single reading that is not a whole number
_NOTABLE = math.log(1.5)
# The harness's own figures, which describe the measurement, and rates, which follow the time.
_NOT_NEWS = re.compile("|".join((r".*_(ns|percent|per_second)|clock_mhz|power_w", *map(re.escape, RATES))))


def judge_counter(
    name: str, gate: CounterGate, base: Sequence[Row], new: Sequence[Row], threshold: float, risk: float
) -> Judgement:
    """`slower` stands for worse. At least one side has the counter."""
    old, young = _values(base, gate.name), _values(new, gate.name)
    reading = Reading(name, gate.name, gate.higher_is_better, _typical(old), _typical(young))
    row = Judgement(f"{short_name(name)} [{gate.name}]", Verdict.SAME, "", threshold, reading=reading)
    if not young:
        return replace(row, verdict=Verdict.MISSING, reason="not in NEW")
    if not old:
        return replace(row, verdict=Verdict.ADDED, reason="not in BASE")
    sign = -1 if gate.higher_is_better else 1
    if min(*old, *young) <= 0:
        return _without_ratio(row, [sign * v for v in old], [sign * v for v in young])

    logs = [[math.log(value) for value in values] for values in (old, young)]
    centre = statistics.median(logs[1]) - statistics.median(logs[0])
    half_width = _half_width(logs, all(value == round(value) for value in (*old, *young)), risk)
    # However its readings scatter, a counter has moved at least as far as the sides' closest readings.
    gap = max(min(logs[1]) - max(logs[0]), min(logs[0]) - max(logs[1]))
    if min(len(old), len(young)) >= 4 and gap > math.log1p(threshold):
        half_width = min(half_width, abs(centre) - gap)
    verdict, reason = decide(sign * centre, half_width, threshold)
    low, change, high = (as_change(centre + step * half_width) for step in (-1, 0, 1))
    return replace(row, verdict=verdict, reason=reason, change=change, low=low, high=high)


def notable_changes(base: Pool, new: Pool, judgements: Sequence[Judgement]) -> Iterator[str]:
    """Counters that no row judges, and that moved by half or more in every process."""
    judged = {(row.benchmark, row.reading.counter) for row in judgements if row.reading}
    for row in judgements:
        if row.change is None or row.reading:
            continue
        if (facts := new.rows[row.name][0]).part_of or facts.is_total:  # their launches are judged
            continue
        time = math.log(row.new_ns or 1) - math.log(row.base_ns or 1)
        for counter in base.rows[row.name][0].counters:
            if _NOT_NEWS.fullmatch(counter) or (row.name, counter) in judged:
                continue
            old, young = (_values(pool.rows[row.name], counter) for pool in (base, new))
            if young and _is_notable(old, young, time):
                before, after = (format_value(statistics.median(values)) for values in (old, young))
                yield f"{counter} in {short_name(row.name)} ({before} → {after})"


def format_value(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) and abs(value) < 1e15 else format_number(value)


def _values(rows: Sequence[Row], counter: str) -> list[float]:
    return [row.counters[counter] for row in rows if counter in row.counters]


def _typical(values: Sequence[float]) -> float | None:
    return statistics.median(values) if values else None


def _half_width(logs: Sequence[Sequence[float]], whole: bool, risk: float) -> float:
    """Student's interval. A counter that never varies is exact, and so is one reading of a whole number."""
    freedom = sum(map(len, logs)) - 2
    scale = math.sqrt(sum(1 / len(side) for side in logs))
    if not freedom:
        exact = whole or logs[0] == logs[1]
        return 0.0 if exact else -float(stdtrit(math.inf, risk / 2)) * _BLIND_DRIFT * scale
    squares = sum(statistics.pvariance(side) * len(side) for side in logs)
    return -float(stdtrit(freedom, risk / 2)) * math.sqrt(squares / freedom) * scale


def _without_ratio(row: Judgement, old: Sequence[float], young: Sequence[float]) -> Judgement:
    """For readings of zero or less, turned so that more is worse: by how far apart the two sides lie."""
    room = row.threshold * abs(statistics.median(old))
    if max(*old, *young) - min(*old, *young) <= room:
        return replace(row, reason=f"every reading lies within the {row.threshold * 100:g}% threshold")
    if min(young) - max(old) > room:
        return replace(row, verdict=Verdict.SLOWER, reason="every reading is worse than all of BASE's")
    if min(old) - max(young) > room:
        return replace(row, verdict=Verdict.FASTER, reason="every reading is better than all of BASE's")
    return replace(row, verdict=Verdict.INCONCLUSIVE, reason="no ratio, as some readings are zero or less")


def _is_notable(old: Sequence[float], young: Sequence[float], time: float) -> bool:
    low, high = sorted((old, young), key=statistics.median)
    if min(low) < 0 or min(high) <= max(low):
        return False
    if not max(low):
        return True
    gap = math.log(min(high)) - math.log(max(low))
    return gap > _NOTABLE and abs(gap - abs(time)) > _NOTABLE  # else it is a time or a rate by another name

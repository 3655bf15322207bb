"""Which of an application's rows may fail the gate. The whole decides, and the parts explain."""

import statistics
from collections.abc import Iterator, Mapping
from dataclasses import replace

from clbench_track.analysis.compare.application import (
    LAUNCHES,
    Application,
    readings,
    times_commands,
    typical_time,
)
from clbench_track.analysis.compare.equal_work import scatter_of_counts
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.pools import Pool
from clbench_track.analysis.compare.verdicts import Judgement, Verdict
from clbench_track.analysis.compare.whole import doubts
from clbench_track.base.names import short_name

_Rows = Mapping[str, Judgement]


def weigh_parts(application: Application, rows: _Rows, policy: Policy) -> Iterator[Judgement]:
    """Its rows, each with the exemption that it has now, which may not be that of an earlier look."""
    own = {name: row for name, row in rows.items() if row.benchmark in application.facts}
    deciders = _deciders(application, own, policy)
    in_doubt = any(doubts(application))
    same_files = application.ran_the_same_files and not policy.times_all
    for row in own.values():
        facts = application.facts[row.benchmark]
        exemption = _exemption(row, application, own, deciders, policy)
        if same_files and row.verdict is Verdict.INCONCLUSIVE and row.change is not None:
            exemption = exemption or "both sides ran the same files"
        if in_doubt and row.verdict is Verdict.FASTER:
            exemption = reason = "no gain, unless NEW still does BASE's job"
            yield replace(row, verdict=Verdict.INCONCLUSIVE, reason=reason, exemption=exemption)
        else:
            is_part = bool(exemption) and not facts.is_whole
            yield replace(row, exemption=exemption, explains_only=is_part)


def _deciders(application: Application, rows: _Rows, policy: Policy) -> list[Judgement]:
    """From the outside in. There is none where a filter or the configuration has set them all aside."""
    for names in (application.wholes, application.sums):
        if found := [
            rows[n] for n in names if n in rows and rows[n].change is not None and not policy.ignores(n)
        ]:
            return found
    return []


def _exemption(
    row: Judgement, application: Application, rows: _Rows, deciders: list[Judgement], policy: Policy
) -> str:
    facts = application.facts[row.benchmark]
    if row.verdict is Verdict.FAILED:
        return ""
    if row.verdict in (Verdict.MISSING, Verdict.ADDED) and not facts.is_total and facts.part_of in rows:
        return f"judged as part of {short_name(facts.part_of)}"
    if _is_named(row, policy):
        return ""
    if facts.is_whole and row.reading:
        return _exemption_of_figure(row, application)
    if not deciders:
        return "" if times_commands(facts) else "the configuration does not name it"
    if row is deciders[0]:
        return ""
    if deciders[0].verdict is Verdict.FASTER:
        return "the whole is faster"
    whole = deciders[-1]
    if row is whole:
        return "the wall time has not grown with it" if _has_only_moved(row, deciders[0]) else ""
    if row.reading and row.benchmark in scatter_of_counts(application):
        # The times leave this count out, so it must answer for itself.
        base, new = application.base, application.new
        cost = min(typical_time(new, name) - typical_time(base, name) for name in (row.benchmark, whole.name))
        return "" if cost > whole.threshold * (whole.base_ns or 0) else "it costs the whole too little"

    # A part is often steadier than the whole, so it may confirm a slowdown that the whole only suggests.
    if row.verdict is not Verdict.SLOWER or row.name in application.sums or not times_commands(facts):
        return "the whole decides"
    if (cost := _cost_ns(row, application, rows)) <= whole.threshold * (whole.base_ns or 0):
        return "it costs the whole too little"
    # Where the whole has grown far less, the time has come from other parts, or they now overlap.
    is_borne_out = whole.worsening > whole.threshold and 2 * _growth_ns(whole) > cost
    if not is_borne_out or any(each.covers(whole.name) for each in policy.accepted):
        return "the whole decides"
    return ""


def _has_only_moved(span: Judgement, wall: Judgement) -> bool:
    """An earlier first command draws the start-up into the span, and costs nothing."""
    return _growth_ns(span) > 2 * max(_growth_ns(wall), wall.threshold * (wall.base_ns or 0))


def _growth_ns(row: Judgement) -> float:
    return (row.new_ns or 0) - (row.base_ns or 0)


def _is_named(row: Judgement, policy: Policy) -> bool:
    """A pattern for a kernel's time does not also name its count."""
    patterns = [pattern for pattern, _ in policy.config.thresholds if pattern.search(row.name)]
    if not row.reading:
        return bool(patterns)
    counters = (gate.name for gate in policy.config.counters)
    return row.reading.counter in counters or any(not each.search(row.benchmark) for each in patterns)


def _exemption_of_figure(row: Judgement, application: Application) -> str:
    assert row.reading
    if row.verdict is Verdict.INCONCLUSIVE:
        return "it varies from run to run"
    more = (row.reading.new or 0) - (row.reading.base or 0)
    held = min(readings(application.base, row.benchmark, "peak_bytes"), default=0)
    if row.reading.counter == "moved_bytes" and 0 < more <= row.threshold * held:
        return "it is little beside the memory that the application holds"
    return ""


def _cost_ns(row: Judgement, application: Application, rows: _Rows) -> float:
    """What a slower part adds to the whole: no more than its kernel's total has grown by."""
    facts = application.facts[row.benchmark]
    total = rows.get(row.benchmark if facts.is_total else facts.part_of, row)
    grown = _growth_ns(total)
    if row.reading:
        # The count is exact, but a total may have grown by chance where the launches' medians show no cost.
        old, young = (_by_medians(pool, row.benchmark) for pool in (application.base, application.new))
        return min(grown, (total.base_ns or 0) * row.worsening, young - old)
    launches = 1 if facts.is_total else facts.counters[LAUNCHES]
    return min(grown, launches * (row.base_ns or 0) * row.worsening)


def _by_medians(pool: Pool, total: str) -> float:
    """What the total would be if each launch took the median time of its shape."""
    shapes = (rows for rows in pool.rows.values() if rows[0].part_of == total)
    return sum(statistics.median((r.time_ns or 0) * r.counters[LAUNCHES] for r in rows) for rows in shapes)

"""The wording that the formats for people share."""

from collections.abc import Iterator

from clbench_track.compare.verdicts import Judgement, Section, Side, Verdict
from clbench_track.model import Rate, short_name
from clbench_track.units import count, format_change, format_number, format_rate, format_time

HEADER = ("Benchmark", "Base", "New", "Rate", "Change", "Interval", "Verdict")
TEXT_COLUMNS = (0, 6)

_CHANGED = (Verdict.SLOWER, Verdict.FASTER)


def table_cells(section: Section) -> Iterator[tuple[Judgement, tuple[str, ...]]]:
    shorten = all(short_name(row.name) != row.name for row in section.judgements)
    for row in section.judgements:
        times = ("" if time is None else format_time(time) for time in (row.base_ns, row.new_ns))
        name = short_name(row.name) if shorten else row.name
        yield (
            row,
            (name, *times, _rates(row.base_rate, row.new_rate), change(row), interval(row), row.verdict),
        )


def change(row: Judgement) -> str:
    return "" if row.change is None else format_change(row.change)


def interval(row: Judgement) -> str:
    return (
        ""
        if row.low is None or row.high is None
        else f"{format_change(row.low)} to {format_change(row.high)}"
    )


def remarks(row: Judgement, section: Section) -> list[str]:
    """What the cells do not already say. The section's notes cover what all its rows have in common."""
    found = []
    has_no_ratio = row.verdict is Verdict.INCONCLUSIVE and row.change is None
    if has_no_ratio or row.verdict in (Verdict.FAILED, Verdict.SKIPPED):
        found.append(row.reason)
    if not section.devices_differ:
        if row.exemption and row.verdict in (*_CHANGED, Verdict.FAILED):
            drifted = row.is_ceiling and row.verdict in _CHANGED
            found.append(f"not gated: {'the machine has drifted' if drifted else row.exemption}")
        if row.differences and row.verdict in (*_CHANGED, Verdict.FAILED, Verdict.INCONCLUSIVE):
            found.append(f"differs in {'; '.join(row.differences)}")
    return found + [f"warning in {warning}" for warning in row.warnings]


def describe(side: Side) -> str:
    commit = "" if side.commit in side.title else f"commit {side.commit}"
    return f"{side.title} ({', '.join(filter(None, (side.device, commit, count(side.runs, 'run'))))})"


def summary(section: Section) -> Iterator[str]:
    if section.differences:
        yield f"The sides differ in {'; '.join(section.differences)}."
    yield from section.notes
    if (geomean := section.geomean_change) is not None:
        matched = sum(row.change is not None for row in section.judgements)
        yield f"Geomean over {count(matched, 'matched row')}: {format_change(geomean)}"


def _rates(base: Rate | None, new: Rate | None) -> str:
    if all(rate.unit == "M items/s" and rate.value < 1 for rate in (base, new) if rate):
        base, new = (rate and Rate(rate.value * 1e6, "items/s") for rate in (base, new))
    if base and new and base.unit == new.unit:
        return f"{format_number(base.value)} → {format_rate(*new)}"
    return " → ".join(format_rate(*rate) for rate in (base, new) if rate)

"""The wording that the formats for people share."""

from collections import Counter
from collections.abc import Iterator, Sequence

from clbench_track.analysis.compare.counters import format_value
from clbench_track.analysis.compare.policy import FailOn
from clbench_track.analysis.compare.verdicts import Judgement, Section, Side, Verdict
from clbench_track.base.names import short_name
from clbench_track.base.units import count, format_change, format_rate, format_time, rate_parts
from clbench_track.results.model import Rate

HEADER = ("Benchmark", "Base", "New", "Rate", "Change", "Interval", "Verdict")
TEXT_COLUMNS = (0, 6)

_CHANGED = (Verdict.SLOWER, Verdict.FASTER)
_ORDER = (
    Verdict.FAILED,
    *_CHANGED,
    Verdict.MISSING,
    Verdict.ADDED,
    Verdict.INCONCLUSIVE,
    Verdict.SAME,
    Verdict.SKIPPED,
)
_MOST_QUIET_ROWS_UNFOLDED = 10
_MOST_REASONS = 2
_FAULTS = {
    FailOn.MISSING: "it is not in NEW; if that is meant, accept it as you would a slowdown",
    FailOn.UNVERIFIED: "NEW's result was not checked",
    FailOn.WRONG: "it gives an error",
    FailOn.SUSPECT: "its estimate is past twice the threshold",
}


def rank(row: Judgement) -> tuple[bool, bool, int]:
    """For people: what fails the gate, then what changed, then what is undecided, then the rest."""
    return not row.fails, _is_quiet(row), _ORDER.index(row.verdict)


def fold(section: Section, show_all: bool) -> tuple[list[Judgement], list[Judgement]]:
    """The rows to list, in order, and those only to count."""
    rows = sorted(section.judgements, key=rank)
    quiet = sum(map(_is_quiet, rows))
    listed = len(rows) if show_all or quiet <= _MOST_QUIET_ROWS_UNFOLDED else len(rows) - quiet
    return rows[:listed], rows[listed:]


def describe_folded(rows: Sequence[Judgement]) -> str:
    """`Not listed: 150 the same; 10 skipped on both sides: no fp16.`"""
    skips = Counter(row.reason for row in rows if row.verdict is Verdict.SKIPPED)

    def kind(row: Judgement) -> str:
        if row.verdict is Verdict.SAME:
            return "the same" if row.measured else f"the same ({row.reason})"
        if row.verdict is Verdict.SKIPPED:
            return row.reason if len(skips) <= _MOST_REASONS else "skipped"
        return f"{row.word} among the {'ceilings' if row.is_ceiling else 'parts'}"

    kinds = "; ".join(f"{number} {text}" for text, number in Counter(map(kind, rows)).items())
    warned = sum(bool(row.warnings) for row in rows)
    return f"Not listed: {kinds}." + (f" There are warnings on {count(warned, 'row')}." if warned else "")


def table_cells(rows: Sequence[Judgement], section: Section) -> Iterator[tuple[Judgement, tuple[str, ...]]]:
    shorten = len({short_name(row.name) for row in section.judgements}) == len(section.judgements)
    for row in rows:
        name = short_name(row.name) if shorten else row.name
        rates = _rates(row.base_rate, row.new_rate)
        yield row, (name, *values(row), rates, change(row), interval(row), row.word)


def values(row: Judgement) -> tuple[str, ...]:
    """BASE's time and NEW's, or their counters."""
    if row.reading:
        return tuple("" if v is None else format_value(v) for v in (row.reading.base, row.reading.new))
    return tuple("" if time is None else format_time(time) for time in (row.base_ns, row.new_ns))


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
    found = [f"fails as {kind}: {_FAULTS[kind]}" for kind in row.fails_on]
    has_no_ratio = row.change is None and row.verdict in (*_CHANGED, Verdict.INCONCLUSIVE)
    if has_no_ratio or not row.measured or row.verdict in (Verdict.FAILED, Verdict.SKIPPED):
        found.append(row.reason)
    if row.base_name:
        found.append(f"was {short_name(row.base_name)}")
    if not section.devices_differ:
        if (
            row.exemption
            and not row.fails_on
            and (row.accepted_by or row.verdict in (*_CHANGED, Verdict.FAILED))
        ):
            drifted = row.is_ceiling and row.verdict in _CHANGED
            found.append(f"not gated: {'the machine has drifted' if drifted else row.exemption}")
        found += row.explanation
        looks_changed = row.verdict in (*_CHANGED, Verdict.FAILED) or abs(row.change or 0) > row.threshold
        if row.differences and (looks_changed or row.work_ratio != 1):
            found.append(f"differs in {'; '.join(row.differences)}")
    return found + [f"warning in {warning}" for warning in row.warnings]


def describe(side: Side) -> str:
    commit = "" if side.commit in side.title else f"commit {side.commit}"
    facts = ", ".join(filter(None, (side.device, commit, count(side.runs, "process") if side.runs else "")))
    return f"{side.title} ({facts})" if facts else side.title


def summary(section: Section) -> Iterator[str]:
    if section.differences:
        yield f"The sides differ in {'; '.join(section.differences)}."
    yield from section.notes
    if (geomean := section.geomean_change) is not None:
        matched = sum(bool(row.base_ns and row.new_ns) for row in section.judgements)
        yield f"Geomean over {count(matched, 'matched row')}: {format_change(geomean)}"


def _is_quiet(row: Judgement) -> bool:
    """Whether it holds no news."""
    if row.fails or row.base_name or row.work_ratio != 1:
        return False
    if row.is_ceiling:
        return row.verdict not in (*_CHANGED, Verdict.FAILED)
    if row.explains_only:
        return row.verdict in (Verdict.INCONCLUSIVE, Verdict.SAME)
    never_ran = row.verdict is Verdict.SKIPPED and row.base_ns is None and row.new_ns is None
    return never_ran or row.verdict is Verdict.SAME


def _rates(base: Rate | None, new: Rate | None) -> str:
    if all(rate.unit.startswith("M ") and rate.value < 1 for rate in (base, new) if rate):
        base, new = (rate and Rate(rate.value * 1e6, rate.unit.removeprefix("M ")) for rate in (base, new))
    if base and new and rate_parts(*base)[1] == rate_parts(*new)[1]:
        return f"{rate_parts(*base)[0]} → {format_rate(*new)}"
    return " → ".join(format_rate(*rate) for rate in (base, new) if rate)

"""What the verdicts add up to: the exit status, and the closing line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from clbench_track.analysis.compare.policy import FailOn, Policy
from clbench_track.analysis.compare.verdicts import Judgement, Section, Verdict, geomean_change
from clbench_track.base.errors import Exit
from clbench_track.base.names import short_name
from clbench_track.base.units import count, format_change

_MOST_ROWS_NAMED = 3
_FAILURES = {
    FailOn.MISSING: "missing",
    FailOn.UNVERIFIED: "unverified",
    FailOn.WRONG: "wrong, though ignored",
    FailOn.SUSPECT: "undecided but past twice the threshold",
}


@dataclass(frozen=True)
class Comparison:
    sections: tuple[Section, ...]
    policy: Policy = field(default_factory=Policy)
    notes: tuple[str, ...] = ()
    device_missing: bool = False  # BASE has a device that NEW lacks

    @cached_property
    def judgements(self) -> list[Judgement]:
        return [judgement for section in self.sections for judgement in section.judgements]

    @property
    def geomean_change(self) -> float | None:
        return geomean_change(self.judgements)

    @property
    def lost_a_device(self) -> bool:
        return self.device_missing and FailOn.MISSING in self.policy.fail_on

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        """What keeps it from passing, besides the rows that fail or are unsettled."""
        found = []
        if self.device_missing:
            found.append("NEW lacks a device that BASE has")
        for section in self.sections:
            where = f" on {section.new.device}" if len(self.sections) > 1 and section.new.device else ""
            found += section.doubts
            if section.devices_differ:
                found.append("the devices differ, so times are not gated")
            elif not any(map(_counts_as_seen, section.judgements)):
                timed = any(row.change is not None for row in section.judgements)
                found.append(f"nothing {'that is gated ' * timed}was measured{where}")
            if not section.new.verified:
                found.append(f"NEW ran without verification{where}")
        if lost := sum(
            row.is_ceiling and row.verdict is Verdict.FAILED and not row.fails for row in self.judgements
        ):
            found.append(f"{count(lost, 'ceiling')} failed")
        return tuple(dict.fromkeys(found))

    @cached_property
    def outcome(self) -> str:
        """The first word of the closing line."""
        if self.lost_a_device or any(row.fails for row in self.judgements):
            return "FAIL"
        if self.doubts or any(row.is_unsettled for row in self.judgements):
            unsettled = self.policy.strict or any(map(self.must_settle, self.judgements))
            return "UNSETTLED" if unsettled else "UNDECIDED"
        return "PASS"

    def must_settle(self, row: Judgement) -> bool:
        """`ab` may not end well while a row looks clearly slower: it has only run out of time."""
        return row.is_unsettled if self.policy.strict else self.policy.interleaved and row.is_suspect

    @property
    def exit_status(self) -> Exit:
        return {"FAIL": Exit.REGRESSION, "UNSETTLED": Exit.UNSETTLED}.get(self.outcome, Exit.OK)

    @property
    def conclusion(self) -> str:
        """The closing line."""
        rows = self.judgements
        if self.outcome == "FAIL":
            text = "; ".join(self._failures())
        elif self.outcome == "PASS":
            was_run = any(section.was_run for section in self.sections)
            text = "no regression found" if was_run else "nothing that runs has changed, so nothing was run"
        else:
            text = f"no regression found, but {'; '.join((*self.doubts, *_unsettled(rows)))}"
        for verdict, noun in ((Verdict.SLOWER, "slowdown"), (Verdict.MISSING, "removal")):
            if accepted := sum(bool(row.accepted_by) and row.verdict is verdict for row in rows):
                text += f"; {count(accepted, noun)} accepted"
        counts = [f"{number} {word}" for word, number in tally(rows).items()]
        whole = f"of {len(rows)} rows, " * (self.outcome == "FAIL" and not all(row.fails for row in rows))
        return f"{self.outcome}: {text} ({whole}{', '.join(counts)})."

    def _failures(self) -> Iterator[str]:
        if regressions := sum(row.is_regression for row in self.judgements):
            yield count(regressions, "regression")
        for kind, fault in _FAILURES.items():
            if rows := [row for row in self.judgements if kind in row.fails_on]:
                yield f"{_rows_are(len(rows))} {fault}" + (_worst(rows) if kind is FailOn.SUSPECT else "")
        if self.lost_a_device:
            yield "NEW lacks a device that BASE has"


def tally(rows: Sequence[Judgement]) -> Counter[str]:
    """How many rows have each verdict, worst first.

    Those that would count against the gate but are exempt come apart, or the tally would contradict it.
    """
    order = list(Verdict)
    ranked = sorted(rows, key=lambda row: (_is_excused(row), order.index(row.verdict)))
    return Counter(row.word + " but not gated" * _is_excused(row) for row in ranked)


def _is_excused(row: Judgement) -> bool:
    counts = row.verdict in (Verdict.FAILED, Verdict.SLOWER, Verdict.INCONCLUSIVE, Verdict.MISSING)
    return counts and bool(row.exemption) and not row.accepted_by


def _counts_as_seen(row: Judgement) -> bool:
    gated = not row.exemption or bool(row.accepted_by)
    return gated and (row.change is not None or not row.measured)


def _unsettled(rows: Sequence[Judgement]) -> Iterator[str]:
    unsettled = [row for row in rows if row.is_unsettled]
    if missing := sum(row.verdict is Verdict.MISSING for row in unsettled):
        yield f"{_rows_are(missing)} missing"
    if undecided := [row for row in unsettled if row.verdict is Verdict.INCONCLUSIVE]:
        yield f"{_rows_are(len(undecided))} undecided{_worst(undecided)}"


def _worst(rows: Sequence[Judgement]) -> str:
    worst = sorted(rows, key=lambda row: (row.change is None, -row.worsening))[:_MOST_ROWS_NAMED]
    named = ", ".join(
        short_name(row.name) + ("" if row.change is None else f" {format_change(row.change)}")
        for row in worst
    )
    return f"{', the worst being' if len(rows) > len(worst) else ':'} {named}"


def _rows_are(number: int) -> str:
    return f"{count(number, 'row')} {'is' if number == 1 else 'are'}"

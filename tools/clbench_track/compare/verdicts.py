"""The outcome of a comparison. Every output format renders these objects and nothing else."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from clbench_track.errors import Exit
from clbench_track.model import Rate
from clbench_track.units import count


class Verdict(StrEnum):
    """In the order of display: worst first."""

    FAILED = "failed"
    SLOWER = "slower"
    INCONCLUSIVE = "inconclusive"
    MISSING = "missing"
    FASTER = "faster"
    SAME = "same"
    ADDED = "added"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Judgement:
    """One benchmark. Changes are fractions of the base time: 0.25 is 25% slower."""

    name: str
    verdict: Verdict
    reason: str
    threshold: float
    change: float | None = None
    low: float | None = None
    high: float | None = None
    detectable: float | None = None  # the smallest slowdown that this data would catch four times in five
    base_ns: float | None = None
    new_ns: float | None = None
    base_rate: Rate | None = None
    new_rate: Rate | None = None
    base_times_ns: tuple[float, ...] = ()  # one time for each process
    new_times_ns: tuple[float, ...] = ()
    work_ratio: float = 1.0  # NEW's work over BASE's, where devices differ; the change is for equal work
    runs_needed: int | None = None  # processes a side that would probably settle an inconclusive row
    differences: tuple[str, ...] = ()  # what differs between the sides and bears on this row
    warnings: tuple[str, ...] = ()  # the harness's doubts about either side
    is_ceiling: bool = False  # it measures the machine
    exemption: str = ""  # why this row cannot fail the gate; empty if it can

    @property
    def is_regression(self) -> bool:
        return not self.exemption and self.verdict in (Verdict.FAILED, Verdict.SLOWER)

    @property
    def is_open(self) -> bool:
        """Whether more runs could change what this row means for the gate."""
        return not self.exemption and self.verdict is Verdict.INCONCLUSIVE and self.change is not None

    @property
    def is_unsettled(self) -> bool:
        return not self.exemption and self.verdict in (Verdict.INCONCLUSIVE, Verdict.MISSING)


@dataclass(frozen=True)
class Side:
    title: str  # its label, else the path or revision that the user gave
    device: str
    commit: str
    runs: int


@dataclass(frozen=True)
class Section:
    """The comparison on one device, or between two."""

    base: Side
    new: Side
    judgements: tuple[Judgement, ...]  # worst first
    differences: tuple[str, ...]  # everything that differs between the sides
    notes: tuple[str, ...]  # sentences on what the data could and could not show
    devices_differ: bool = False

    @property
    def geomean_change(self) -> float | None:
        return _geomean_change(self.judgements)


@dataclass(frozen=True)
class Comparison:
    sections: tuple[Section, ...]
    notes: tuple[str, ...] = ()
    strict: bool = False
    device_missing: bool = False  # BASE has a device that NEW lacks

    @property
    def judgements(self) -> list[Judgement]:
        return [judgement for section in self.sections for judgement in section.judgements]

    @property
    def geomean_change(self) -> float | None:
        return _geomean_change(self.judgements)

    @property
    def exit_status(self) -> Exit:
        judgements = self.judgements
        if any(judgement.is_regression for judgement in judgements):
            return Exit.REGRESSION
        unsettled = any(j.is_unsettled for j in judgements) or any(s.devices_differ for s in self.sections)
        return Exit.UNSETTLED if self.strict and (unsettled or self.device_missing) else Exit.OK

    @property
    def conclusion(self) -> str:
        """The closing line."""
        judgements = self.judgements
        tally = Counter(judgement.verdict for judgement in judgements)
        counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in Verdict if tally[verdict])
        if self.exit_status is Exit.REGRESSION:
            outcome = f"FAIL: {count(sum(j.is_regression for j in judgements), 'regression')}"
        elif self.exit_status is Exit.UNSETTLED:
            outcome = (
                "UNSETTLED: no regression found, but --strict needs every row settled and devices to match"
            )
        elif all(section.devices_differ for section in self.sections):
            outcome = "PASS: the devices differ, so times are not gated"
        else:
            outcome = "PASS: no regression found"
        return f"{outcome} ({counts})."


def _geomean_change(judgements: Iterable[Judgement]) -> float | None:
    """Over the rows with a positive time on both sides."""
    logs = [
        math.log(j.new_ns / j.work_ratio) - math.log(j.base_ns) for j in judgements if j.base_ns and j.new_ns
    ]
    return as_change(math.fsum(logs) / len(logs)) if logs else None


def as_change(log_ratio: float) -> float:
    return math.expm1(min(log_ratio, 700))  # more would overflow

"""The outcome of a comparison. Every output format renders these objects and nothing else."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from clbench_track.analysis.compare.policy import FailOn
from clbench_track.results.model import Rate

_ROUNDING = 1e-9  # keeps a change of exactly the threshold on one side of it, in any unit


class Verdict(StrEnum):
    """Worst first."""

    FAILED = "failed"
    SLOWER = "slower"
    INCONCLUSIVE = "inconclusive"
    MISSING = "missing"
    FASTER = "faster"
    SAME = "same"
    ADDED = "added"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class CommandChange:
    """The commands of one name in a run, on the two sides."""

    name: str
    base_ns: float  # all of them together; 0 where that side has none
    new_ns: float  # for as much work as BASE does
    base_count: int
    new_count: int
    differences: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Reading:
    """What a judgement is of, where that is a counter and not the time."""

    benchmark: str
    counter: str
    higher_is_better: bool
    base: float | None
    new: float | None


@dataclass(frozen=True, slots=True)
class Judgement:
    """One benchmark's time, or one of its counters. Changes are fractions of BASE: 0.25 is 25% more."""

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
    work_ratio: float = 1.0  # NEW's work over BASE's; the change is for equal work
    runs_needed: int | None = None  # processes a side that would probably settle an inconclusive row
    differences: tuple[str, ...] = ()  # what differs between the sides and bears on this row
    commands: tuple[CommandChange, ...] = ()  # those that moved most come first
    explanation: tuple[str, ...] = ()  # phrases that say where the time went, or where the row did
    warnings: tuple[str, ...] = ()  # doubts about either side's measurements
    reading: Reading | None = None
    base_name: str = ""  # where [renames] matched it to another name
    measured: bool = True  # False where it is known to be the same, and was not timed
    withheld: Verdict | None = None  # what it would be, but for a doubt that more processes would not remove
    is_ceiling: bool = False  # it measures the machine
    explains_only: bool = False  # it is a part of an application, and leaves the decision to the whole
    exemption: str = ""  # why this verdict cannot fail the gate; empty if it can
    accepted_by: str = ""
    fails_on: tuple[FailOn, ...] = ()  # what fails the gate, besides its verdict

    @property
    def benchmark(self) -> str:
        return self.reading.benchmark if self.reading else self.name

    @property
    def word(self) -> str:
        """The verdict for people, to whom more memory is not slower."""
        words = {Verdict.SLOWER: "worse", Verdict.FASTER: "better"} if self.reading else {}
        return words.get(self.verdict, self.verdict.value)

    @property
    def worsening(self) -> float:
        """The change, turned so that more is worse."""
        change = self.change or 0.0
        return 1 / max(1 + change, 1e-300) - 1 if self.reading and self.reading.higher_is_better else change

    @property
    def is_regression(self) -> bool:
        return not self.exemption and self.verdict in (Verdict.FAILED, Verdict.SLOWER)

    @property
    def fails(self) -> bool:
        return self.is_regression or bool(self.fails_on)

    @property
    def is_open(self) -> bool:
        """Whether more runs could change what this row means for the gate."""
        undecided = self.verdict is Verdict.INCONCLUSIVE and self.change is not None
        return undecided and not self.exemption and not self.withheld

    @property
    def is_suspect(self) -> bool:
        return self.is_open and self.worsening > 2 * self.threshold

    @property
    def is_unsettled(self) -> bool:
        return not self.exemption and self.verdict in (Verdict.INCONCLUSIVE, Verdict.MISSING)


@dataclass(frozen=True)
class Side:
    title: str  # its label, else the path or revision that the user gave
    device: str
    commit: str
    runs: int  # processes; the JSON has this name
    verified: bool = True  # False where the checking of results was switched off


@dataclass(frozen=True)
class Section:
    """The comparison on one device, or between two."""

    base: Side
    new: Side
    judgements: tuple[Judgement, ...]  # worst first
    differences: tuple[str, ...]  # everything that differs between the sides
    notes: tuple[str, ...]  # sentences on what the data could and could not show
    was_run: bool = True  # False where nothing that runs has changed
    devices_differ: bool = False
    doubts: tuple[str, ...] = ()  # what keeps it from passing, whatever its rows say

    @property
    def geomean_change(self) -> float | None:
        return geomean_change(self.judgements)


def limit_of(threshold: float) -> float:
    """As a logarithm, so that a slowdown and the speed-up that undoes it are the same size."""
    return math.log1p(threshold) + _ROUNDING


def decide(centre: float, half_width: float, threshold: float) -> tuple[Verdict, str]:
    """The verdict on an interval of log ratios in which more is worse, and its reason."""
    limit, size, name = limit_of(threshold), abs(centre), f"the {threshold * 100:g}% threshold"
    if size > limit and size > half_width:
        return (
            Verdict.SLOWER if centre > 0 else Verdict.FASTER,
            f"past {name}, and the interval excludes zero",
        )
    if size + half_width <= limit:
        return Verdict.SAME, f"the interval lies within {name}"
    return Verdict.INCONCLUSIVE, f"the interval reaches past {name}"


def geomean_change(judgements: Iterable[Judgement]) -> float | None:
    """Over the rows with a positive time on both sides."""
    logs = [
        math.log(j.new_ns) - math.log(j.work_ratio) - math.log(j.base_ns)
        for j in judgements
        if j.base_ns and j.new_ns
    ]
    return as_change(math.fsum(logs) / len(logs)) if logs else None


def as_change(log_ratio: float) -> float:
    return math.expm1(min(log_ratio, 700))  # more would overflow

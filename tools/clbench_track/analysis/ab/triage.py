"""Which rows get the next round, where the time that is left cannot settle them all."""

from collections.abc import Collection
from dataclasses import dataclass, field

from clbench_track.analysis.compare.verdicts import Judgement, Section
from clbench_track.base.names import listed_name
from clbench_track.results.model import Result, Row

_UNTIMED_RUNS = 4  # the first, which is checked, and the warm-up
_OTHER_SECONDS = 0.1  # for what a row does not report: its check, the cache flush and the delay
_FARTHEST = 10  # rounds ahead; a row that needs more is taken to be out of reach
_CAUTION = 0.8  # the most of the time left that one round may be planned to take: one cut short is lost


@dataclass
class Pace:
    """How long each row takes in a round: a round's time, shared out by what the rows say of themselves."""

    by_name: dict[str, float] = field(default_factory=dict)

    def learn(self, result: Result, names: Collection[str], seconds: float) -> None:
        weights = dict.fromkeys(names, _OTHER_SECONDS)
        for row in result.rows.values():
            if (name := listed_name(row.name)) in weights:
                weights[name] += _reported_seconds(row)
        total = sum(weights.values())
        self.by_name |= {name: seconds * weight / total for name, weight in weights.items()}

    def seconds(self, names: Collection[str]) -> float:
        return sum(self.by_name.get(name, 0) for name in names)


def _reported_seconds(row: Row) -> float:
    runs = (row.iterations or 0) * row.repetitions + _UNTIMED_RUNS
    return (row.counters.get("setup_ns", 0) + runs * row.counters.get("wall_ns", row.time_ns or 0)) / 1e9


def choose(section: Section, names: Collection[str], pace: Pace, seconds: float) -> set[str]:
    """As many rows as the time would see through to a verdict. Those passed over may get a later round.

    Rows that look slower come first, and then the quickest to settle. Those out of reach take turns.
    """
    rows: dict[str, list[Judgement]] = {name: [] for name in names}
    for row in section.judgements:  # a benchmark's time, and its counters
        rows.get(listed_name(row.benchmark), []).append(row)
    rounds = {name: max(map(_rounds_needed, own), default=1) for name, own in rows.items()}

    def priority(name: str) -> tuple[bool, int, float]:
        looks_slower = any(row.worsening > row.threshold for row in rows[name])
        turns_had = len(rows[name][0].new_times_ns) + 1 if rounds[name] == _FARTHEST else 0
        return not looks_slower, turns_had, rounds[name] * pace.seconds([name])

    chosen: set[str] = set()
    one_round = all_rounds = 0.0
    for name in sorted(sorted(names), key=priority):
        cost = pace.seconds([name])
        if all_rounds < seconds and one_round + cost <= _CAUTION * seconds:
            chosen.add(name)
            one_round, all_rounds = one_round + cost, all_rounds + rounds[name] * cost
    return chosen


def _rounds_needed(row: Judgement) -> int:
    if not row.is_open:
        return 1
    return min(max(row.runs_needed - len(row.new_times_ns), 1), _FARTHEST) if row.runs_needed else _FARTHEST

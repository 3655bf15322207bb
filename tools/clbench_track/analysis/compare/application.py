"""Finds the structure of an application's rows: which are the whole, and which are its parts."""

import statistics
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.pools import Pool
from clbench_track.base.groups import grouped
from clbench_track.results.model import Row

LAUNCHES = "launches"  # a counter


@dataclass(frozen=True)
class Application:
    """The rows of one of its shell lines."""

    base: Pool
    new: Pool
    facts: Mapping[str, Row]  # one row of each name, from NEW where that has it

    @cached_property
    def wholes(self) -> list[str]:
        """Those that both sides have, from the outside in: the wall time, and then the span."""
        return [name for name, row in self.facts.items() if row.is_whole and self.is_shared(name)]

    @cached_property
    def sums(self) -> list[str]:
        """The one row for all commands together, if it is there. Older results have no other whole."""
        inside = {"", *(name for name, row in self.facts.items() if row.is_whole)}
        return [name for name in self._counted if self.facts[name].part_of in inside]

    @cached_property
    def totals(self) -> list[str]:
        """One for each kernel, and each kind of transfer."""
        return [name for name in self._counted if name not in self.sums]

    @cached_property
    def _counted(self) -> list[str]:
        return [name for name, row in self.facts.items() if row.is_total and times_commands(row)]

    @property
    def ran_the_same_files(self) -> bool:
        """Whether `ab` saw both sides open just the same files, with the same content."""
        marks = {result.context.get("same_files_id") for result in (*self.base.results, *self.new.results)}
        return len(marks) == 1 and None not in marks

    def minor_parts(self, policy: Policy) -> Iterator[str]:
        """Those that cannot fail the gate, since no slowdown of theirs could cost the whole a real share."""
        whole = self.wholes[-1] if self.wholes else ""
        if not whole or not policy.includes(whole) or policy.ignores(whole):
            return
        real_share = policy.threshold_for(whole) * typical_time(self.base, whole)
        for name, row in self.facts.items():
            may_cost = times_commands(row) and name not in self.sums
            named = any(pattern.search(name) for pattern, _ in policy.config.thresholds)
            if not (row.is_whole or named or (may_cost and typical_time(self.new, name) > real_share)):
                yield name

    def is_shared(self, name: str) -> bool:
        return all(any(row.time_ns for row in pool.rows.get(name, ())) for pool in (self.base, self.new))


def applications(base: Pool, new: Pool) -> list[Application]:
    """Empty for a suite."""
    rows = [own[0] for own in (base.rows | new.rows).values() if own[0].is_total or own[0].part_of]
    groups = grouped(rows, lambda row: row.axes.get("command"))
    return [Application(base, new, {row.name: row for row in own}) for own in groups.values()]


def times_commands(row: Row) -> bool:
    """Unlike the rows for the whole, and those for builds."""
    return "total_ns" in row.counters


def readings(pool: Pool, name: str, counter: str) -> list[float]:
    """From each process that has one."""
    return [row.counters[counter] for row in pool.rows.get(name, ()) if counter in row.counters]


def total_time(row: Row) -> float:
    """Of all its launches."""
    return (row.time_ns or 0) if row.is_total else row.counters.get("total_ns", 0)


def typical_time(pool: Pool, name: str) -> float:
    return statistics.median([*map(total_time, pool.rows.get(name, ()))] or [0])

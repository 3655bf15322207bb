"""One benchmark on one device, pooled over the processes that ran it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from statistics import median
from typing import Any

from clbench_track.analysis.report.shapes import Shape
from clbench_track.base.groups import one_of_each
from clbench_track.results.experiment import Aspect, Identity, identity, tuned_values
from clbench_track.results.model import Result, Role, Row, Status


@dataclass(frozen=True, kw_only=True)
class Measurement(Row):
    """Its time and counters are medians over the processes. Its status is OK only with a positive time."""

    commit: str
    code: Identity  # equal where two measurements ran the same code with the same settings
    note: str  # why it failed or was skipped, or the harness's warning
    tuned: str = ""  # its values from --params
    is_gone: bool = False  # a newer commit no longer has it
    noise_percent: float | None = None  # within a process
    spread_percent: float | None = None  # between processes: their range over their median

    @cached_property
    def shape(self) -> Shape:
        return Shape.of(self.axes)

    @property
    def is_vendor(self) -> bool:
        return self.role is Role.VENDOR

    @property
    def peak_percent(self) -> float | None:
        """An emulated row does other arithmetic than it counts, so no ceiling applies to it."""
        return None if self.emulated else self.counters.get("peak_percent")

    @property
    def remarks(self) -> list[str]:
        """What its figure means, where it is not a plain measurement of portable code."""
        said = (
            self.emulated and "emulated in other arithmetic",
            self.vendor_instructions and f"not portable: uses {', '.join(self.vendor_instructions.split())}",
            self.bound and f"bound by {self.bound}",
        )
        return [text for text in said if text]

    @property
    def unit(self) -> str:
        return self.rate.unit if self.rate else ""

    @property
    def per_watt(self) -> float | None:
        return self.counters.get(f"{self.headline}/W")

    @property
    def doubt(self) -> float:
        """How far another recording may put its time, as a fraction either way."""
        return max(self.noise_percent or 0, self.spread_percent or 0) / 200

    def speed_over(self, other: "Measurement | None") -> float | None:
        """How many times faster this is than `other`. Rates come first: some work grows with the device."""
        if other and self.rate and other.rate and self.rate.unit == other.rate.unit and other.rate.value:
            return self.rate.value / other.rate.value
        return other.time_ns / self.time_ns if other and other.time_ns and self.time_ns else None


def pool(results: Sequence[Result]) -> dict[str, Measurement]:
    """The medians over results of the same code. A failure in any of them is the result."""
    commit, code = results[0].commit, identity(results[0], Aspect.CODE)
    names = dict.fromkeys(name for result in results for name in result.rows)
    return {
        name: Measurement(
            **_pool([r.rows[name] for r in results if name in r.rows]),
            commit=commit,
            code=code,
            tuned=tuned_values(results[0], name),
        )
        for name in names
    }


def _pool(rows: list[Row]) -> dict[str, Any]:
    timed = [row for row in rows if row.time_ns]
    first = (timed or rows)[0]  # the row of a process that crashed has only a name
    facts = {field.name: getattr(first, field.name) for field in fields(Row)} | {
        "time_ns": None,
        "counters": {},
    }
    if failed := [row for row in rows if row.status is Status.FAILED]:
        share = f" ({len(failed)} of {len(rows)} processes)" if len(failed) < len(rows) else ""
        return facts | {"status": Status.FAILED, "note": failed[0].message + share}
    if not timed:
        reason = "no reason given" if first.status is Status.SKIPPED else "no time was measured"
        return facts | {"status": Status.SKIPPED, "note": first.message or reason}

    times = [row.time_ns for row in rows if row.time_ns]
    keys = dict.fromkeys(key for row in timed for key in row.counters)
    counters = {key: median([row.counters[key] for row in timed if key in row.counters]) for key in keys}
    spreads = [100 * row.spread for row in timed if row.spread is not None]
    return facts | {
        "note": "; ".join(one_of_each(row.warning for row in timed)),
        "throttle": " ".join(sorted({reason for row in timed for reason in row.throttle.split()})),
        "commands": min(timed, key=lambda row: abs((row.time_ns or 0) - median(times))).commands,
        "time_ns": median(times),
        "counters": counters,
        "noise_percent": counters.get("noise_percent", median(spreads) if spreads else None),
        "spread_percent": 100 * (max(times) - min(times)) / median(times) if len(times) > 1 else None,
    }

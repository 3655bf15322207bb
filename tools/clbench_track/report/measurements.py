"""One benchmark on one device, pooled over the processes that ran it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median

from clbench_track.experiment import Aspect, identity
from clbench_track.model import Rate, Row, Run, Status
from clbench_track.report.names import Name, parse_name


@dataclass(frozen=True, slots=True)
class Measurement:
    name: str
    status: Status  # OK only with a positive time
    commit: str
    code: Hashable  # equal where two measurements ran the same code with the same options
    is_vendor: bool
    note: str  # why it failed or was skipped, or the harness's warning
    label: str
    time_ns: float | None = None
    rate: Rate | None = None
    counters: Mapping[str, float] = field(default_factory=dict)
    noise_percent: float | None = None  # within a process
    spread_percent: float | None = None  # between processes: their range over their median

    @property
    def parts(self) -> Name:
        return parse_name(self.name)

    @property
    def peak_percent(self) -> float | None:
        return self.counters.get("peak_percent")

    def speed_over(self, other: "Measurement | None") -> float | None:
        """How many times faster this is than `other`. Rates come first: some work grows with the device."""
        if other and self.rate and other.rate and self.rate.unit == other.rate.unit and other.rate.value:
            return self.rate.value / other.rate.value
        return other.time_ns / self.time_ns if other and other.time_ns and self.time_ns else None


def pool(runs: Sequence[Run]) -> dict[str, Measurement]:
    """The medians over runs of the same code. A failure in any of them is the result."""
    first = runs[0]
    code = identity(first, Aspect.CODE)
    names = dict.fromkeys(name for run in runs for name in run.rows)
    return {name: _pool([run.rows[name] for run in runs if name in run.rows], first, code) for name in names}


def _pool(rows: list[Row], run: Run, code: Hashable) -> Measurement:
    def unmeasured(row: Row, status: Status, note: str) -> Measurement:
        return Measurement(row.name, status, run.commit, code, run.is_vendor, note, row.label)

    if failed := [row for row in rows if row.status is Status.FAILED]:
        share = f" ({len(failed)} of {len(rows)} processes)" if len(failed) < len(rows) else ""
        return unmeasured(failed[0], Status.FAILED, failed[0].message + share)
    timed = [row for row in rows if row.time_ns]
    if not timed:
        reason = "no reason given" if rows[0].status is Status.SKIPPED else "no time was measured"
        return unmeasured(rows[0], Status.SKIPPED, rows[0].message or reason)

    times = [row.time_ns for row in rows if row.time_ns]
    keys = dict.fromkeys(key for row in timed for key in row.counters)
    counters = {key: median([row.counters[key] for row in timed if key in row.counters]) for key in keys}
    spreads = [100 * row.spread for row in timed if row.spread is not None]
    return Measurement(
        name=rows[0].name,
        status=Status.OK,
        commit=run.commit,
        code=code,
        is_vendor=run.is_vendor,
        note="; ".join(dict.fromkeys(row.warning for row in timed if row.warning)),
        label=timed[0].label,
        time_ns=median(times),
        rate=Row(rows[0].name, counters=counters, headline=timed[0].headline).rate,
        counters=counters,
        noise_percent=counters.get("noise_percent", median(spreads) if spreads else None),
        spread_percent=100 * (max(times) - min(times)) / median(times) if len(times) > 1 else None,
    )

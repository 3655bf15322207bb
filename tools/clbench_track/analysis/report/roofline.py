"""Places kernels on a roofline, by the least memory traffic that their problem allows."""

import math
from collections import Counter
from typing import NamedTuple

from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.measurements import Measurement

_WORD_MOVED = 8  # bytes: four read, and four written
_DISTINCT_ROOFS = 1.5


class Placement(NamedTuple):
    intensity: float  # operations for each byte; infinite for work that stays in registers
    rate: float  # 10^9 operations a second


def place(row: Measurement) -> Placement | None:
    """A kernel with no arithmetic counts its items as operations, or else the words that it moves."""
    if not row.time_ns or not row.bytes or row.is_ceiling or row.is_vendor or row.emulated:
        return None
    operations = row.flops or row.items or row.bytes / _WORD_MOVED
    return Placement(math.inf if row.in_registers else operations / row.bytes, operations / row.time_ns)


def roofs(device: Device) -> tuple[str | None, list[str]]:
    """The names of its memory ceiling and of its arithmetic ones."""
    uses = Counter(row.ceiling for row in device.rows.values())
    own = {name: ceiling for name, ceiling in device.ceilings.items() if name not in device.bus_ceilings}
    memory = [name for name, ceiling in own.items() if ceiling.unit == "GB/s"]
    arithmetic: list[str] = []
    for name in sorted(own, key=lambda name: not uses[name]):
        # A roof that no row is under would only crowd one that is about as high.
        ratios = (own[name].value / own[other].value for other in arithmetic)
        if own[name].unit == "GFLOPS" and (
            uses[name] or all(max(r, 1 / r) > _DISTINCT_ROOFS for r in ratios)
        ):
            arithmetic.append(name)
    return max(memory, key=lambda name: (uses[name], -own[name].value), default=None), arithmetic

"""The best variant of a family on each device, and how two devices compare in it."""

from collections.abc import Iterable
from typing import NamedTuple

from clbench_track.report.devices import Device
from clbench_track.report.measurements import Measurement

Winners = dict[str, Measurement]


class Ratio(NamedTuple):
    value: float
    shape: str  # the shape at which both were measured


def fastest(rows: Iterable[Measurement]) -> Measurement | None:
    """The row with the highest rate."""
    return max((row for row in rows if row.rate), key=lambda row: row.rate or (), default=None)


def winners(device: Device, family: str) -> Winners:
    """For each case, the fastest OpenCL variant; the highest rate first."""
    rows = [row for row in device.family(family) if row.rate and not row.is_vendor]
    best: Winners = {}
    for row in sorted(rows, key=lambda row: row.rate or (), reverse=True):
        best.setdefault(row.parts.case, row)
    return best


def ratio(own: Winners, baseline: Winners) -> Ratio | None:
    """Speed over the baseline's at one shape: of those that both ran, the one where `own` does best."""
    case = next((case for case in own if case in baseline), None)
    if case is None or (value := own[case].speed_over(baseline[case])) is None:
        return None
    return Ratio(value, own[case].parts.shape)

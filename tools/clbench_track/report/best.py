"""The best variant of a family on each device, and how two devices compare in it."""

from collections.abc import Iterable
from typing import NamedTuple

from clbench_track.report.devices import Device
from clbench_track.report.families import View, family_named
from clbench_track.report.measurements import Measurement

Winners = dict[str, Measurement]

_LARGE_SHARE = 1 / 8


class Ratio(NamedTuple):
    value: float
    shape: str  # the shape at which both were measured


def fastest(rows: Iterable[Measurement]) -> Measurement | None:
    """The row with the highest rate, of those at the larger shapes."""
    return next(iter(_best_first(rows)), None)


def winners(device: Device, family: str) -> Winners:
    """For each case, the fastest OpenCL variant; the best case first."""
    best: Winners = {}
    for row in _best_first(row for row in device.family(family) if not row.is_vendor):
        best.setdefault(row.parts.case, row)
    return best


def _best_first(rows: Iterable[Measurement]) -> list[Measurement]:
    """Small shapes go last whatever their rate: a cache can carry one past what the memory sustains."""
    rated = [row for row in rows if row.rate]
    largest = max((row.parts.volume for row in rated), default=0)

    def is_large(row: Measurement) -> bool:
        are_widths = family_named(row.parts.family).view is View.HEAT_MAP
        return are_widths or row.parts.volume >= _LARGE_SHARE * largest

    return sorted(rated, key=lambda row: (is_large(row), row.rate), reverse=True)


def ratio(own: Winners, baseline: Winners) -> Ratio | None:
    """Speed over the baseline's at one shape: of those that both ran, the one where `own` does best."""
    case = next((case for case in own if case in baseline), None)
    if case is None or (value := own[case].speed_over(baseline[case])) is None:
        return None
    return Ratio(value, own[case].parts.shape)

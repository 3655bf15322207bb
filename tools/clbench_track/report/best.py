"""The best variant of a family on each device, and how two devices compare in it."""

from collections.abc import Iterable
from typing import NamedTuple

from clbench_track.report.devices import Device
from clbench_track.report.families import View, view_of
from clbench_track.report.measurements import Measurement
from clbench_track.report.shapes import Shape

Winners = dict[Shape, Measurement]

_LARGE_SHARE = 1 / 8


class Ratio(NamedTuple):
    value: float
    shape: str  # the shape at which both were measured


def fastest(rows: Iterable[Measurement]) -> Measurement | None:
    """The row with the highest rate, of those at the larger shapes."""
    return next(iter(_best_first(rows)), None)


def winners(device: Device, family: str) -> Winners:
    """For each shape, the fastest OpenCL variant; the best shape first."""
    best: Winners = {}
    for row in _best_first(row for row in device.family(family) if not row.is_vendor):
        best.setdefault(row.shape, row)
    return best


def _best_first(rows: Iterable[Measurement]) -> list[Measurement]:
    """Small shapes go last whatever their rate: a cache can carry one past what the memory sustains."""
    rated = [row for row in rows if row.rate]
    are_sizes = view_of(rated) is not View.HEAT_MAP
    large = _LARGE_SHARE * max((row.shape.volume for row in rated), default=0) * are_sizes
    return sorted(rated, key=lambda row: (row.shape.volume >= large, row.rate), reverse=True)


def ratio(own: Winners, baseline: Winners) -> Ratio | None:
    """Speed over the baseline's at one shape: of those that both ran, the one where `own` does best."""
    shape = next((shape for shape in own if shape in baseline), None)
    if shape is None or (value := own[shape].speed_over(baseline[shape])) is None:
        return None
    return Ratio(value, str(shape))

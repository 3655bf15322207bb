"""The best variant of a family on each device, and how two devices compare in it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean, geometric_mean
from typing import NamedTuple

from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.families import View, view_of
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.analysis.report.shapes import Shape

Winners = dict[Shape, Measurement]
Measure = Callable[[Measurement], float | None]

MEASURES: Mapping[str, Measure] = {
    "rate": lambda row: row.rate.value if row.rate else None,
    "peak": lambda row: row.peak_percent,
    "perWatt": lambda row: row.per_watt,
}
LEAST_DOUBT = 0.02  # two cards of one model differ by this much

_LARGE_SHARE = 1 / 8


class Standing(NamedTuple):
    """Two devices' figures: geometric means of the best variants, over the shapes that both ran."""

    own: float
    other: float
    shapes: int
    is_tie: bool

    @property
    def ratio(self) -> float:
        return self.own / self.other


class PortableContest(NamedTuple):
    title: str
    winners: dict[Device, Winners]


def fastest(rows: Iterable[Measurement]) -> Measurement | None:
    """The row with the highest rate, of those at the larger shapes.

    A cache can carry a small shape past what the memory sustains.
    """
    rated = [row for row in rows if row.rate]
    are_sizes = view_of(rated) is not View.HEAT_MAP
    large = _LARGE_SHARE * max((row.shape.volume for row in rated), default=0) * are_sizes
    return max(rated, key=lambda row: (row.shape.volume >= large, row.rate), default=None)


def contenders(device: Device, family: str) -> list[Measurement]:
    """A vendor's rows compete only in a column of their own, and emulated ones not at all."""
    is_vendor = device.results[0].is_vendor
    return [row for row in device.family(family) if row.is_vendor == is_vendor and not row.emulated]


def winners(device: Device, family: str) -> Winners:
    return _winners_of(contenders(device, family))


def _winners_of(rows: Iterable[Measurement]) -> Winners:
    """For each shape, the fastest variant. A row with transfers says more of the host than of the card."""
    rated = [row for row in rows if row.rate and not row.transfers]
    return {row.shape: row for row in sorted(rated, key=lambda row: row.rate or ())}


def portable_rival(device: Device, row: Measurement) -> Measurement | None:
    """The fastest way to solve its problem that any vendor's device can run."""
    return fastest(
        other
        for other in device.rivals(row)
        if not (other.vendor_instructions or other.is_vendor or other.emulated or other.transfers)
    )


def portable_contest(devices: Sequence[Device], family: str) -> PortableContest:
    """All use one algorithm: that of the fastest portable row that stands in for a winner."""
    special = [(d, row) for d in devices for row in winners(d, family).values() if row.vendor_instructions]
    stand_in = fastest(rival for device, row in special if (rival := portable_rival(device, row)))

    def entered(device: Device) -> Winners:
        rows = [row for row in contenders(device, family) if not row.vendor_instructions]
        own = _winners_of(row for row in rows if not stand_in or row.algorithm == stand_in.algorithm)
        reach, largest = (max((s.volume for s in each), default=0) for each in (own, winners(device, family)))
        return own if reach == largest else {}  # variants that stop short are only for show

    title = f"portable {stand_in.algorithm} code" if stand_in and stand_in.algorithm else "portable code"
    return PortableContest(title, {device: entered(device) for device in devices})


def standing(own: Winners, other: Winners, measure: Measure = MEASURES["rate"]) -> Standing | None:
    """Swapping the two gives the reciprocal."""
    pairs = [(row, other[shape]) for shape, row in own.items() if shape in other]
    figures = [
        (first, second, math.hypot(row.doubt, rival.doubt))
        for row, rival in pairs
        if row.unit == rival.unit and (first := measure(row)) and (second := measure(rival))
        if first > 0 < second
    ]
    if not figures:
        return None
    firsts, seconds, doubts = zip(*figures, strict=True)
    first, second = geometric_mean(firsts), geometric_mean(seconds)
    # A slow process or card is slow in every shape, so more shapes do not lessen the doubt.
    is_tie = abs(math.log(first / second)) <= max(fmean(doubts), LEAST_DOUBT)
    return Standing(first, second, len(figures), is_tie)

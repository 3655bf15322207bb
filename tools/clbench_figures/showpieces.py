"""The one row that stands for each kind of problem on a device."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clbench_track.analysis.report.best import fastest, portable_rival
from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.families import View, families_of, vendor_rival
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.base.groups import grouped
from clbench_track.results.model import Role


@dataclass(frozen=True)
class Showpiece:
    row: Measurement
    vendor: Measurement | None
    library: Measurement | None  # the fastest
    portable: Measurement | None  # only where `row` is not portable itself


def showpieces(devices: Sequence[Device]) -> dict[str, dict[Device, Showpiece]]:
    """By a title such as `LU, pivoted`. A row that has nothing to be measured against is left out."""
    found: dict[str, dict[Device, Showpiece]] = {}
    for family in families_of(devices):
        for device in devices:
            for title, rows in _kinds(device.family(family.name), by_type=family.view is View.TABLE):
                piece = _showpiece(device, rows)
                if piece.vendor or piece.library or piece.row.peak_percent or piece.row.emulated:
                    found.setdefault(title, {})[device] = piece
    return found


def _kinds(rows: list[Measurement], *, by_type: bool) -> Iterator[tuple[str, list[Measurement]]]:
    """The suite's own rows, in groups whose members compete with each other."""

    def title(row: Measurement) -> str:
        words = (row.family, *row.shape.tags[:by_type], row.algorithm, "emulated" * row.emulated)
        return ", ".join(filter(None, words))

    own = [row for row in rows if row.role is Role.KERNEL and row.rate and not row.transfers]
    yield from grouped(sorted(own, key=lambda row: row.emulated), title).items()


def _showpiece(device: Device, rows: list[Measurement]) -> Showpiece:
    """The fastest at the largest shape, of those that the vendor's library ran if it ran any."""
    row = max(rows, key=lambda row: (bool(vendor_rival(device, row)), row.shape.volume, row.rate))
    library = fastest(other for other in device.rivals(row) if other.role is Role.LIBRARY)
    rival = portable_rival(device, row) if row.vendor_instructions and not row.emulated else None
    portable = rival if rival and rival.algorithm == row.algorithm else None
    return Showpiece(row, vendor_rival(device, row), library, portable)

"""How each family is shown, worked out from its rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.results.model import Role
from clbench_track.results.titles import SUMMARIES

_CEILINGS_SUMMARY = "The ceilings that each device reached with the simplest possible work."
_LEAST_GRID = 4


class View(StrEnum):
    LADDER = "ladder"
    HEAT_MAP = "heat map"
    TABLE = "table"
    MATRIX = "matrix"  # a table of ceilings, which do not compete


@dataclass(frozen=True)
class Family:
    name: str
    summary: str
    view: View
    variants: list[str]  # in order of display
    first: str | None  # the variant that speed-ups are over
    library: str | None  # and the library that they are over
    shares: list[str]  # its own counters that are percentages, the largest first


def families_of(devices: Sequence[Device]) -> list[Family]:
    """Those that the harness measured: the first device's, then the others, and the ceilings last."""
    members = defaultdict(list)
    for device in sorted(devices, key=lambda device: -len(device.rows)):
        for row in device.rows.values():
            if device.is_clbench and _is_a_case(row):
                members[row.family].append(row)
    names = dict.fromkeys([*(name for name in SUMMARIES if name in members), *members])
    families = [_family(name, members[name]) for name in names]
    return sorted(families, key=lambda f: (f.view is View.MATRIX, not devices[0].family(f.name)))


def _is_a_case(row: Measurement) -> bool:
    """An application's kernels are parts of one whole, and no variants that compete."""
    if row.is_gone or row.is_total or row.part_of:
        return False
    return bool(row.variant or (row.work and not row.work_inferred))


def _family(name: str, rows: list[Measurement]) -> Family:
    def first(role: Role) -> str | None:
        return next((row.variant for row in rows if row.role is role and not row.emulated), None)

    view = view_of(rows)
    summary = SUMMARIES.get(name, _CEILINGS_SUMMARY if view is View.MATRIX else "")
    keys = dict.fromkeys(key for row in rows for key in row.counters if key.endswith("_percent"))
    shares = [key for key in keys if key not in ("peak_percent", "noise_percent")]
    shares.sort(key=lambda key: -max(row.counters.get(key, 0) for row in rows))
    return Family(name, summary, view, in_ladder_order(rows), first(Role.KERNEL), first(Role.LIBRARY), shares)


def view_of(rows: Sequence[Measurement]) -> View:
    """A heat map suits two axes that were crossed, unless variants are climbing towards a ceiling."""
    if any(row.is_ceiling for row in rows):
        return View.MATRIX
    climbing = any(row.ceiling for row in rows) and len({row.variant for row in rows}) > 1
    if _are_crossed({row.shape.sizes for row in rows}) and not climbing:
        return View.HEAT_MAP
    # One kernel makes no ladder. Its types are then what a reader wants side by side.
    own = [row for row in rows if row.role is Role.KERNEL]
    is_alone = len({row.variant for row in own}) == 1 < len({row.shape.tags for row in own})
    return View.TABLE if is_alone else View.LADDER


def _are_crossed(cells: set[tuple[tuple[str, float], ...]]) -> bool:
    if len(cells) < _LEAST_GRID or any(len(cell) != 2 for cell in cells):
        return False
    down, across = (len(set(axis)) for axis in zip(*cells, strict=True))
    return 2 * len(cells) >= down * across


def in_ladder_order(rows: Iterable[Measurement]) -> list[str]:
    """The variants of `rows`: the suite's own in its order, then emulated ones, libraries and vendors."""
    ordered = sorted(rows, key=lambda row: (list(Role).index(row.role), row.emulated))
    return list(dict.fromkeys(row.variant for row in ordered))


def sibling(device: Device, row: Measurement, variant: str | None) -> Measurement | None:
    """The same problem, as another variant measured it."""
    return next((other for other in device.rivals(row) if other.variant == variant), None)


def vendor_rival(device: Device, row: Measurement) -> Measurement | None:
    """The vendor's result for the same problem, by the same algorithm. It has no transfers."""
    if row.is_vendor or row.transfers:
        return None
    vendors = (other for other in device.rivals(row) if other.is_vendor)
    return next((other for other in vendors if other.algorithm == row.algorithm), None)

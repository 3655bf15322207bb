"""The cells and layouts that the tables share."""

from collections.abc import Callable, Iterable, Sequence

from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.analysis.report.shapes import Shape
from clbench_track.base import escape
from clbench_track.base.units import format_number
from clbench_track.results.model import Role
from clbench_track.views.report.side_by_side import markdown_table

Grid = list[list[str]]
ABSENT = "–"


def rate(row: Measurement | None, *remarks: str) -> str:
    """The rate with any remarks in brackets, or why there is none."""
    if row is None or row.rate is None:
        return row.status.value if row and not row.time_ns else ABSENT
    said = ", ".join(remark for remark in remarks if remark and remark != ABSENT)
    return format_number(row.rate.value) + (f" ({said})" if said else "")


def percent(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.{int(value < 9.95)}f}%"


def share(row: Measurement | None, reference: Measurement | None) -> str:
    """The speed of `row` as a percent of the speed of `reference`."""
    speed = row.speed_over(reference) if row else None
    return percent(speed and 100 * speed)


def gain(row: Measurement, reference: Measurement | None) -> str:
    speed = row.speed_over(reference)
    return f"{format_number(speed)}×" if speed else ABSENT


def by_case(rows: Iterable[Measurement]) -> list[dict[str, Measurement]]:
    """For each case, from small to large within each type or layout, its rows by variant."""
    cases: dict[Shape, dict[str, Measurement]] = {}
    rows = list(rows)
    tags = list(dict.fromkeys(row.shape.tags for row in rows))
    for row in sorted(rows, key=lambda row: (tags.index(row.shape.tags), row.shape.volume, row.shape.sizes)):
        cases.setdefault(row.shape, {})[row.variant] = row
    return list(cases.values())


def any_of(case: dict[str, Measurement]) -> Measurement:
    """A row that stands for its case's shape."""
    return next(iter(case.values()))


def is_hand_written(row: Measurement) -> bool:
    """And native: an emulated row is never a family's best."""
    return row.role is Role.KERNEL and not row.emulated


def table(grid: Grid, text_columns: int = 1) -> str:
    """Markdown, without the rows and columns that hold nothing; empty if none is left."""
    header, *rows = grid
    rows = [row for row in rows if set(row[text_columns:]) - {ABSENT}]
    kept = [i for i in range(len(header)) if i < text_columns or any(row[i] != ABSENT for row in rows)]
    return markdown_table([[row[i] for i in kept] for row in (header, *rows)], text_columns) if rows else ""


def each_device(devices: Sequence[Device], draw: Callable[[Device], tuple[str, str]]) -> str:
    """One table for each device that has any. `draw` gives its caption and its Markdown."""
    drawn = ((device, *draw(device)) for device in devices)
    return "\n\n".join(
        f"**{escape.markdown(device.title)}**, {escape.markdown(caption)}:\n\n{body}"
        for device, caption, body in drawn
        if body
    )

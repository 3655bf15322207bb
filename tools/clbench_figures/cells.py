"""The cells and the layout that the tables share."""

from clbench_track.analysis.report.measurements import Measurement
from clbench_track.base.units import format_rate
from clbench_track.results.titles import title_of
from clbench_track.views.report.side_by_side import markdown_table

Grid = list[list[str]]
ABSENT = "–"


def rate(row: Measurement | None) -> str:
    return format_rate(*row.rate) if row and row.rate else ABSENT


def times(speed: float | None) -> str:
    return f"{speed:.2f}×" if speed else ABSENT


def beside(row: Measurement, rival: Measurement) -> str:
    return f"{times(row.speed_over(rival))} {title_of(rival.variant)}"


def of_ceiling(row: Measurement) -> str:
    return f"{row.peak_percent:.0f}% of {row.ceiling.replace('_', ' ')}" if row.peak_percent else ABSENT


def table(grid: Grid, text_columns: int = 1) -> str:
    """Markdown, without the rows and columns that hold nothing; empty if none is left."""
    header, *rows = grid
    rows = [row for row in rows if set(row[text_columns:]) - {ABSENT}]
    kept = [i for i in range(len(header)) if i < text_columns or any(row[i] != ABSENT for row in rows)]
    return markdown_table([[row[i] for i in kept] for row in (header, *rows)], text_columns) if rows else ""

"""The comparison for a spreadsheet."""

import csv
import io

from clbench_track.analysis.compare.outcome import Comparison
from clbench_track.base.escape import csv_text
from clbench_track.views.comparison.json_output import fields


def render(comparison: Comparison, _show_all: bool = True) -> str:
    rows = [fields(row, section) for section in comparison.sections for row in section.judgements]
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(rows[0])
    writer.writerows(map(_cell, row.values()) for row in rows)
    return output.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        value = "; ".join(value)
    return csv_text(value) if isinstance(value, str) else value

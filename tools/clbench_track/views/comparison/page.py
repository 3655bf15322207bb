"""A comparison as one HTML page, for `compare --format=html`."""

import math

from clbench_track.analysis.compare.outcome import Comparison, tally
from clbench_track.analysis.compare.verdicts import Judgement, Section
from clbench_track.base.names import short_commit, short_name
from clbench_track.base.units import format_change, format_rate
from clbench_track.views.comparison import cells
from clbench_track.views.web.page import render_page


def render(comparison: Comparison, _show_all: bool = True) -> str:
    return render_page(
        "comparison/assets/comparison.html",
        title="Benchmark comparison",
        comparison=comparison,
        passed=comparison.outcome == "PASS",
        tallies=[tally(section.judgements).items() for section in comparison.sections],
        format_change=format_change,
        short_commit=short_commit,
        data=[_rows(section) for section in comparison.sections],
    )


def _rows(section: Section) -> list[dict[str, object]]:
    return [_row(row, place, section) for place, row in enumerate(sorted(section.judgements, key=cells.rank))]


def _row(judgement: Judgement, place: int, section: Section) -> dict[str, object]:
    numbers = {
        "change": judgement.change,
        "low": judgement.low,
        "high": judgement.high,
        "threshold": judgement.threshold,
        "base": judgement.base_ns,
        "new": judgement.new_ns,
    }
    remarks = (judgement.reason, *cells.remarks(judgement, section))
    base_text, new_text = cells.values(judgement)
    return {
        "name": short_name(judgement.name),
        "verdict": judgement.verdict.value,
        "rank": place,
        "word": judgement.word,
        "exemption": judgement.exemption,
        "baseText": base_text,
        "newText": new_text,
        "remarks": list(dict.fromkeys(filter(None, remarks))),
        "baseRate": format_rate(*judgement.base_rate) if judgement.base_rate else "",
        "newRate": format_rate(*judgement.new_rate) if judgement.new_rate else "",
        **{key: value for key, value in numbers.items() if value is not None and math.isfinite(value)},
    }

"""A comparison as one HTML page, for `compare --format=html`."""

import math
from collections import Counter

from clbench_track.compare.verdicts import Comparison, Judgement, Verdict
from clbench_track.errors import Exit
from clbench_track.model import short_commit, short_name
from clbench_track.units import format_change, format_rate
from clbench_track.web.page import render_page


def render(comparison: Comparison) -> str:
    tallies = [
        Counter(judgement.verdict for judgement in section.judgements) for section in comparison.sections
    ]
    return render_page(
        "report/assets/comparison.html",
        title="Benchmark comparison",
        comparison=comparison,
        passed=comparison.exit_status is Exit.OK,
        tallies=[
            [(verdict.value, tally[verdict]) for verdict in Verdict if tally[verdict]] for tally in tallies
        ],
        format_change=format_change,
        short_commit=short_commit,
        data=[[_row(judgement) for judgement in section.judgements] for section in comparison.sections],
    )


def _row(judgement: Judgement) -> dict[str, object]:
    numbers = {
        "change": judgement.change,
        "low": judgement.low,
        "high": judgement.high,
        "threshold": judgement.threshold,
        "base": judgement.base_ns,
        "new": judgement.new_ns,
    }
    remarks = (judgement.reason, judgement.exemption, *judgement.differences, *judgement.warnings)
    return {
        "name": short_name(judgement.name),
        "verdict": judgement.verdict.value,
        "rank": list(Verdict).index(judgement.verdict),
        "remarks": list(dict.fromkeys(filter(None, remarks))),
        "baseRate": format_rate(*judgement.base_rate) if judgement.base_rate else "",
        "newRate": format_rate(*judgement.new_rate) if judgement.new_rate else "",
        **{key: value for key, value in numbers.items() if value is not None and math.isfinite(value)},
    }

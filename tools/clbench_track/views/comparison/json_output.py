"""The comparison for scripts."""

import json
from dataclasses import asdict
from typing import Any

from clbench_track.analysis.compare.outcome import Comparison
from clbench_track.analysis.compare.verdicts import Judgement, Section


def render(comparison: Comparison, _show_all: bool = True) -> str:
    document = {
        "format": 1,
        "geomean_change": comparison.geomean_change,
        "exit_status": comparison.exit_status,
        "conclusion": comparison.conclusion,
        "outcome": comparison.outcome,
        "undecided": sum(row.is_unsettled for row in comparison.judgements),
        "doubts": comparison.doubts,
        "notes": comparison.notes,
        "sections": [_section(section) for section in comparison.sections],
        "benchmarks": [
            fields(row, section) | {"commands": [*map(asdict, row.commands)]}
            for section in comparison.sections
            for row in section.judgements
        ],
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def fields(row: Judgement, section: Section) -> dict[str, Any]:
    """One benchmark; also the columns of the CSV."""
    return {
        "name": row.name,
        "verdict": row.verdict,
        "reason": row.reason,
        "change": row.change,
        "low": row.low,
        "high": row.high,
        "base_ns": row.base_ns,
        "new_ns": row.new_ns,
        "base_rate": row.base_rate and row.base_rate.value,
        "new_rate": row.new_rate and row.new_rate.value,
        "base_rate_unit": row.base_rate and row.base_rate.unit,
        "new_rate_unit": row.new_rate and row.new_rate.unit,
        "base_runs": len(row.base_times_ns),
        "new_runs": len(row.new_times_ns),
        "threshold": row.threshold,
        "detectable": row.detectable,
        "runs_needed": row.runs_needed,
        "regression": row.fails,
        "exemption": row.exemption,
        "differences": row.differences,
        "warnings": row.warnings,
        "device": section.new.device,
        "measured": row.measured,
        "work_ratio": row.work_ratio,
        "explanation": row.explanation,
        "accepted_by": row.accepted_by,
        "fails_on": row.fails_on,
        "base_name": row.base_name,
        "counter": row.reading and row.reading.counter,
        "base_value": row.reading and row.reading.base,
        "new_value": row.reading and row.reading.new,
    }


def _section(section: Section) -> dict[str, Any]:
    return {
        "base": asdict(section.base),
        "new": asdict(section.new),
        "devices_differ": section.devices_differ,
        "geomean_change": section.geomean_change,
        "differences": section.differences,
        "notes": section.notes,
    }

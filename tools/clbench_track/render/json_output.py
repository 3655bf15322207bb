"""The comparison for scripts."""

import json
from dataclasses import asdict
from typing import Any

from clbench_track.compare.verdicts import Comparison, Judgement, Section


def render(comparison: Comparison) -> str:
    document = {
        "format": 1,
        "geomean_change": comparison.geomean_change,
        "exit_status": comparison.exit_status,
        "conclusion": comparison.conclusion,
        "notes": comparison.notes,
        "sections": [_section(section) for section in comparison.sections],
        "benchmarks": [fields(row, section) for section in comparison.sections for row in section.judgements],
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
        "regression": row.is_regression,
        "exemption": row.exemption,
        "differences": row.differences,
        "warnings": row.warnings,
        "device": section.new.device,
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

"""Renders the steps of each series."""

import json
from collections.abc import Iterator, Mapping

from clbench_track.history.changepoints import LASTING
from clbench_track.history.series import Point, Series
from clbench_track.history.steps import Step
from clbench_track.model import short_commit, short_name
from clbench_track.terminal import TableRow, Terminal
from clbench_track.units import count, format_change, format_time

_HEADER = ("Benchmark", "Before", "After", "Change", "Last at old level", "First at new level")


def as_json(steps: Mapping[Series, list[Step]]) -> str:
    entries = [
        {
            "name": step.name,
            "file": str(next(run.path for run in step.after.runs if step.name in run.rows)),
            "commit": step.after.commit or None,
            "change": step.change,
            "previous_commit": step.before.commit or None,
            "before_ns": step.before_ns,
            "after_ns": step.after_ns,
            "device": series.device,
            "variant": series.variant,
            "differences": step.differences,
        }
        for series, found in steps.items()
        for step in found
    ]
    return json.dumps({"steps": entries}, indent=2) + "\n"


def as_text(steps: Mapping[Series, list[Step]], terminal: Terminal) -> str:
    return "\n\n".join("\n".join(_series(series, found, terminal)) for series, found in steps.items()) + "\n"


def _series(series: Series, steps: list[Step], terminal: Terminal) -> Iterator[str]:
    title = ", ".join(filter(None, (series.device or "Unnamed device", series.variant)))
    if len(series.points) < 2 * LASTING:
        finding = f"too few to judge; a step needs {LASTING} on each side"
    else:
        finding = count(len(steps), "lasting step") if steps else "no lasting step"
    yield from terminal.paragraph(f"{title}: {count(len(series.points), 'result')}, {finding}", "bold")
    if steps:
        yield ""
        yield from terminal.table(_HEADER, [_row(step) for step in steps], left=(0, 4, 5))


def _row(step: Step) -> TableRow:
    times = format_time(step.before_ns), format_time(step.after_ns)
    return TableRow(
        (short_name(step.name), *times, format_change(step.change), _name(step.before), _name(step.after)),
        "red" if step.change > 0 else "green",
        [f"differs in {'; '.join(step.differences)}"] if step.differences else [],
    )


def _name(point: Point) -> str:
    return short_commit(point.commit) or str(point.runs[0].path)

"""Renders the steps and failures of each series."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from clbench_track.analysis.history.methods import MethodChange, find_method_changes
from clbench_track.analysis.history.news import News
from clbench_track.analysis.history.outages import Outage
from clbench_track.analysis.history.series import Point, Series
from clbench_track.analysis.history.steps import Step
from clbench_track.analysis.history.turnover import Turnover
from clbench_track.base import escape
from clbench_track.base.names import short_commit, short_name
from clbench_track.base.output import tell
from clbench_track.base.terminal import TableRow, Terminal
from clbench_track.base.units import count, format_change, format_time, some
from clbench_track.stats.changepoints import LASTING
from clbench_track.storage.comments.summary import add_to_job_summary

_HEADER = ("Benchmark", "Before", "After", "Change", "Last at old level", "First at new level")
_FAILURE_HEADER = ("Failed", "Results", "Last good", "First bad", "Mended")

_Entry = dict[str, object]


class Findings(NamedTuple):
    steps: list[Step]
    outages: list[Outage]
    turnovers: list[Turnover]


def as_json(findings: Mapping[Series, Findings]) -> str:
    def listed(entries_of: Callable[[Series], Iterable[_Entry]]) -> list[_Entry]:
        return [
            entry | {"device": series.device, "variant": series.variant}
            for series in findings
            for entry in entries_of(series)
        ]

    document = {
        "steps": listed(lambda series: map(_step_entry, findings[series].steps)),
        "failures": listed(lambda series: map(_outage_entry, findings[series].outages)),
        "turnovers": listed(lambda series: map(_turnover_entry, findings[series].turnovers)),
        "commits_left_out": list(
            dict.fromkeys(point.commit for series in findings for point in series.aside)
        ),
        "method_changes": listed(lambda series: map(_method_entry, find_method_changes(series))),
        "ordered_by_date": [
            title_of(series) for series in findings if series.points and not series.is_placed
        ],
    }
    return json.dumps(document, indent=2) + "\n"


def _step_entry(step: Step) -> _Entry:
    return {
        "name": step.name,
        "file": str(next(result.path for result in step.after.results if step.name in result.rows)),
        "commit": _commit(step.after),
        "change": step.change,
        "previous_commit": _commit(step.before),
        "before_ns": step.before_ns,
        "after_ns": step.after_ns,
        "differences": step.differences,
        "gradual": step.gradual,
    }


def _outage_entry(outage: Outage) -> _Entry:
    return {
        "name": outage.name,
        "last_good": _commit(outage.last_good),
        "first_bad": _commit(outage.failed[0]),
        "mended": _commit(outage.mended),
        "still_fails": not outage.mended,
        "results": len(outage.failed),
        "message": outage.message,
    }


def _turnover_entry(turnover: Turnover) -> _Entry:
    names = {"ended": turnover.ended, "began": turnover.began, "likely_renames": turnover.renames}
    return {"commit": _commit(turnover.at), **names}


def _method_entry(change: MethodChange) -> _Entry:
    return {"commit": _commit(change.at), "differences": change.differences}


def _commit(point: Point | None) -> str | None:
    return (point and point.commit) or None


def as_text(findings: Mapping[Series, Findings], terminal: Terminal) -> str:
    return (
        "\n\n".join("\n".join(_series(series, found, terminal)) for series, found in findings.items()) + "\n"
    )


def title_of(series: Series) -> str:
    return ", ".join(filter(None, (series.device or "Unnamed device", series.variant)))


def step_table(steps: Iterable[Step], terminal: Terminal) -> Iterator[str]:
    return terminal.table(_HEADER, [_row(step) for step in steps], left=(0, 4, 5))


def announce(news: News) -> None:
    """In the log, and in the summary of a GitHub job."""
    steps, slowdowns = news
    title = f"{title_of(steps[0].series)}: {count(len(steps), 'new lasting step')}"
    table = list(step_table(steps, Terminal()))
    closing = (
        f"FAIL: {count(slowdowns, 'new slowdown')}. Later recordings will not fail for the same steps."
        if slowdowns
        else "These steps are gains, ceilings or accepted slowdowns, so the recording passes."
    )
    tell("\n".join([title, "", *table, "", closing]))
    code_block = "".join(f"    {line}\n" for line in table)
    add_to_job_summary(f"### {escape.markdown(title)}\n\n{code_block}\n**{closing}**\n")


def _series(series: Series, found: Findings, terminal: Terminal) -> Iterator[str]:
    steps, title = found.steps, title_of(series)
    if len(series.points) < 2 * LASTING:
        finding = f"too few to judge; a step needs {LASTING} on each side"
    else:
        finding = count(len(steps), "lasting step") if steps else "no lasting step"
    if failing := sum(not outage.mended for outage in found.outages):
        finding += f", {count(failing, 'benchmark')} failing"
    yield from terminal.paragraph(f"{title}: {count(len(series.points), 'result')}, {finding}", "bold")
    if steps:
        yield ""
        yield from step_table(steps, terminal)
    if found.outages:
        yield ""
        yield from terminal.table(_FAILURE_HEADER, list(map(_failure_row, found.outages)), left=(0, 2, 3, 4))
    for note in _notes(series, found.turnovers):
        yield ""
        yield from terminal.paragraph(note)


def _notes(series: Series, turnovers: list[Turnover]) -> Iterator[str]:
    if series.points and not series.is_placed:
        yield (
            "No commit of these results is in this repository (--repo), so dates set their order."
            if any(point.commit for point in series.points)
            else "No commit was found in these files, so dates set their order, and each file is one result."
            " If a key of their context holds the commit, name it as commit_key in the configuration."
        )
    if series.aside:
        yield (
            f"Left out: {count(len(series.aside), 'result')} not on the first-parent line of {series.branch}"
            f" ({some(map(_name, series.aside))}). --branch follows another line."
        )
    for change in find_method_changes(series):
        yield (
            f"At {_name(change.at)}, the method of timing changed: {'; '.join(change.differences)}."
            " Benchmarks that count flops are not compared across that change."
        )
    for turnover in turnovers:
        ended, began = (some(map(short_name, names)) for names in (turnover.ended, turnover.began))
        lines = (
            " = ".join(json.dumps(short_name(name), ensure_ascii=False) for name in pair)
            for pair in turnover.renames.items()
        )
        hint = (
            f"That looks like a rename, which [renames] can follow: {some(lines)}" if turnover.renames else ""
        )
        yield f"At {_name(turnover.at)}, {ended} ended and {began} began. {hint}".strip()


def _row(step: Step) -> TableRow:
    times = format_time(step.before_ns), format_time(step.after_ns)
    span = step.series.points.index(step.after) - step.series.points.index(step.before)
    remarks = [f"a slow creep, over {count(span, 'result')}"] if step.gradual else []
    return TableRow(
        (short_name(step.name), *times, format_change(step.change), _name(step.before), _name(step.after)),
        "red" if step.change > 0 else "green",
        remarks + ([f"differs in {'; '.join(step.differences)}"] if step.differences else []),
    )


def _failure_row(outage: Outage) -> TableRow:
    last_good = _name(outage.last_good) if outage.last_good else "none"
    mended = _name(outage.mended) if outage.mended else "not yet"
    cells = short_name(outage.name), str(len(outage.failed)), last_good, _name(outage.failed[0]), mended
    return TableRow(cells, "" if outage.mended else "red", outage.message.splitlines()[:1])


def _name(point: Point) -> str:
    return short_commit(point.commit) or str(point.results[0].path)

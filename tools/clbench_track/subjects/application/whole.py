"""The rows for one command of an application as a whole: its wall time, its span, and its builds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from clbench_track.base.groups import grouped
from clbench_track.results.application import TIME_SHARES
from clbench_track.results.document import Entry
from clbench_track.results.writer import timing
from clbench_track.subjects.application.execution import Execution
from clbench_track.subjects.application.journal import Journal, Tally
from clbench_track.subjects.application.rows import Axes, new_row

COLD_BUILDS = "program-builds/cold"


def whole_entries(execution: Execution, axes: Axes) -> tuple[Entry, Entry]:
    """The wall time, and the span from the first command's enqueue to the end of the last."""
    journals = execution.journals
    tallies = [tally for journal in journals for tally in journal.tallies]
    active = [journal for journal in journals if journal.last_ns]
    first = min((journal.first_ns for journal in active), default=0)
    last = max((journal.last_ns for journal in active), default=0)
    span = max(last - first, 0)
    wall = max(execution.ended_ns, last) - execution.began_ns  # a child may have outlived the command

    overlap = sum(journal.overlap_ns for journal in journals)
    busy = sum(tally.total_ns for tally in tallies) - overlap
    builds = sum(journal.build_ns for journal in journals)
    # A process that started later built all its programs within the span.
    inner_builds = sum(j.span_build_ns if j.first_ns == first else j.build_ns for j in active)
    shares = {
        "kernels_ns": sum(tally.total_ns for tally in tallies if tally.is_kernel),
        "transfers_ns": sum(tally.total_ns for tally in tallies if not tally.is_kernel),
        "overlap_ns": overlap,
        "builds_ns": builds,
        "idle_ns": max(span - busy - inner_builds, 0),
        "outside_ns": max(wall - span - (builds - inner_builds), 0),
    }
    launches = {"launches": sum(tally.launches for tally in tallies)}
    outer = _whole("wall", wall, axes) | launches | {key: round(time) for key, time in shares.items()}
    outer |= _exact_figures(journals)
    outer["commands"] = _commands(
        tallies, {key: shares[key] for key in ("builds_ns", "idle_ns", "outside_ns")}
    )
    inner = _whole("span", span, axes) | launches | {"part_of": outer["name"]}
    inner["commands"] = _commands(tallies, {"builds_ns": inner_builds, "idle_ns": shares["idle_ns"]})
    return outer, inner


def build_entries(execution: Execution, cold: Execution | None, wall: Entry) -> Iterator[Entry]:
    """`cold` is a run that began with the driver's cache empty."""
    for variant, run in (("total", execution), ("cold", cold)):
        if run and (time := sum(journal.build_ns for journal in run.journals)):
            row = new_row("program-builds", variant, wall["axes"]) | timing(1, time)
            row |= {"is_total": True, "part_of": wall["name"], "host_dependent": True, "launches": 0}
            yield row | ({"cache": "cold"} if variant == "cold" else {})


def _whole(variant: str, time_ns: float, axes: Axes) -> Entry:
    facts = {"is_total": True, "is_whole": True, "host_dependent": True}
    return new_row("whole-run", variant, axes) | timing(1, time_ns) | facts


def _exact_figures(journals: Sequence[Journal]) -> Entry:
    refused = sum((journal.refused for journal in journals), Counter[str]())
    figures: Entry = {
        "peak_bytes": max((journal.peak_bytes for journal in journals), default=0),
        "unreleased_bytes": sum(journal.held_bytes for journal in journals),
        "moved_bytes": sum(journal.moved_bytes for journal in journals),
        "refused_calls": refused.total(),
    }
    return figures | ({"label": f"refused: {', '.join(sorted(refused))}"} if refused else {})


def _commands(tallies: Sequence[Tally], between: dict[str, float]) -> list[dict[str, Any]]:
    """What a comparison divides the row's change among. The parts' own rows have the details."""
    commands: list[dict[str, Any]] = []
    for name, own in grouped(tallies, lambda tally: tally.name).items():
        if launches := sum(tally.launches for tally in own):
            time = sum(tally.total_ns for tally in own) / launches
            commands.append({"name": name, "count": launches, "time_ns": time})
    return commands + [
        {"name": TIME_SHARES[key], "count": 1, "time_ns": time} for key, time in between.items()
    ]

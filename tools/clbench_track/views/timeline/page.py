"""Turns traced runs into the timeline page."""

import re
from collections import Counter
from collections.abc import Sequence

from clbench_track.analysis.timeline import critical_path, occupancy
from clbench_track.base.names import short_name
from clbench_track.results.traced import TracedRun
from clbench_track.views.web.page import render_page

# "upload A", "upload B[3]" and "upload 12" are all an "upload"; "panel_update" stays whole.
_KIND = re.compile(r"[^\s\[(#:]+")


def render(runs: Sequence[TracedRun], title: str) -> str:
    devices = list(dict.fromkeys(run.device for run in runs if run.device))
    names = list(dict.fromkeys(command.name for run in runs for command in run.commands))
    kind_of = [match[0] if (match := _KIND.match(name)) else name for name in names]
    numbers = _numbered(names)
    # The costliest kinds come first, and so get the colours that differ most.
    cost = Counter[str]()
    for command in (command for run in runs for command in run.commands):
        cost[kind_of[numbers[command.name]]] += command.end - command.start
    kinds = _numbered([kind for kind, _ in cost.most_common()])
    data = {
        "names": names,
        "kinds": list(kinds),
        "kindOfName": [kinds[kind] for kind in kind_of],
        "runs": [_run_data(run, numbers, name_device=len(devices) > 1) for run in runs],
    }
    return render_page("timeline/assets/timeline.html", title=title, devices=devices, runs=runs, data=data)


def _numbered(texts: Sequence[str]) -> dict[str, int]:
    return {text: number for number, text in enumerate(dict.fromkeys(texts))}


def _run_data(run: TracedRun, names: dict[str, int], *, name_device: bool) -> dict[str, object]:
    """Times count from the first command's start, so that runs line up however long they were queued."""
    zero, path = run.start, critical_path(run.commands)
    return {
        "title": short_name(run.name) + (f" on {run.device}" if name_device else ""),
        "lanes": run.lanes,
        "duration": run.duration,
        "median": run.median_ns,
        **occupancy(run.commands)._asdict(),
        "criticalPath": path,
        "criticalBusy": occupancy(run.commands[index] for index in path).busy,
        "commands": [
            [names[c.name], c.lane, *(t - zero for t in (c.queued, c.submitted, c.start, c.end)), c.waits]
            for c in run.commands
        ],
    }

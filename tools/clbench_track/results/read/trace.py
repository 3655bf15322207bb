"""Reads the Chrome trace JSON that `clbench --trace` writes."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from clbench_track.base.decode import load_json, read_text
from clbench_track.base.errors import FormatError, blaming
from clbench_track.results.traced import TracedCommand, TracedRun

_Event = dict[str, Any]
_STAMPS = ("queued_ns", "submitted_ns", "start_ns", "end_ns")


def read_trace(path: Path) -> list[TracedRun]:
    """Every benchmark in the file that has a command, in the file's order."""
    with blaming(path):
        return _runs(load_json(read_text(path)))


def _runs(document: Any) -> list[TracedRun]:
    if not isinstance(document, dict) or not isinstance(document.get("traceEvents"), list):
        raise FormatError("not a trace: it has no traceEvents; write one with clbench --trace=FILE")
    about = document.get("otherData")
    about = about if isinstance(about, dict) else {}
    if str(about.get("clbench_format", "1")) != "1":
        raise FormatError(f"this version reads clbench_format 1, not {about['clbench_format']!r:.40}")

    titles: dict[str, str] = {}
    medians: dict[str, float] = {}
    lanes: dict[str, dict[str, str]] = defaultdict(dict)
    slices: dict[str, list[_Event]] = defaultdict(list)
    for event in document["traceEvents"]:
        match event:
            case {"ph": "M", "name": "process_name", "pid": pid, "args": {"name": str(title)}}:
                titles[str(pid)] = title
                if type(median := event["args"].get("median_ns")) in (int, float) and 0 < median < 2**64:
                    medians[str(pid)] = median
            case {"ph": "M", "name": "thread_name", "pid": pid, "tid": tid, "args": {"name": str(lane)}}:
                lanes[str(pid)][str(tid)] = lane
            case {"ph": "X"}:
                slices[str(event.get("pid"))].append(_checked(event))
    if not slices:
        raise FormatError("the trace holds no commands")
    device = str(about.get("device", ""))
    runs = {pid: _run(titles.get(pid, f"process {pid}"), device, lanes[pid], slices[pid]) for pid in slices}
    return [replace(run, median_ns=medians.get(pid)) for pid, run in runs.items()]


def _checked(event: _Event) -> _Event:
    what = f"command {event.get('name')!r:.60}"
    args = event.get("args")
    if not isinstance(args, dict):
        raise FormatError(f"{what} has no args; was this trace written by clbench --trace?")
    for key in ("id", *_STAMPS):
        if type(args.get(key)) is not int or abs(args[key]) >= 2**64:
            raise FormatError(
                f"{what} has no 64-bit integer {key}; was this trace written by clbench --trace?"
            )
    if args["end_ns"] < args["start_ns"]:
        raise FormatError(f"{what} ends before it starts")
    waits = args.get("waits", [])
    if not isinstance(waits, list) or any(type(wait) is not int for wait in waits):
        raise FormatError(f"{what} has waits that are not a list of ids")
    return event


def _run(name: str, device: str, lane_names: dict[str, str], events: list[_Event]) -> TracedRun:
    events = sorted(events, key=lambda event: event["args"]["id"])
    used = dict.fromkeys(str(event.get("tid")) for event in events)
    titles = {tid: lane_names.get(tid, f"lane {tid}") for tid in used}
    queue_of = {str(event.get("tid")): str(event["args"].get("queue", event.get("tid"))) for event in events}
    queues = list(dict.fromkeys(queue_of.values()))
    # A queue's extra lanes, "upload (2)" and so on, stay directly under it.
    order = sorted(used, key=lambda tid: (queues.index(queue_of[tid]), len(titles[tid]), titles[tid]))
    lane_of = {tid: lane for lane, tid in enumerate(order)}

    commands: list[TracedCommand] = []
    index_of: dict[int, int] = {}
    last_on_queue: dict[str, int] = {}
    for event in events:
        args, tid = event["args"], str(event.get("tid"))
        if args["id"] in index_of:
            raise FormatError(f"{name}: two commands have the id {args['id']}")
        if unknown := [wait for wait in args.get("waits", []) if wait not in index_of]:
            raise FormatError(f"{name}: command {args['id']} waits for {unknown[0]}, which is not before it")
        queued, submitted, start, end = (args[key] for key in _STAMPS)
        waits = tuple(index_of[wait] for wait in args.get("waits", []))
        follows = last_on_queue.get(queue_of[tid]) if args.get("in_order") else None
        index_of[args["id"]] = last_on_queue[queue_of[tid]] = len(commands)
        title = str(event.get("name", "command"))
        commands.append(TracedCommand(title, lane_of[tid], queued, submitted, start, end, waits, follows))
    return TracedRun(name, device, tuple(titles[tid] for tid in order), tuple(commands))

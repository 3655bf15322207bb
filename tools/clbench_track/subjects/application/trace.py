"""Writes an application's commands as a Chrome trace, in the form that `clbench --trace` does."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from clbench_track.results.model import FORMAT
from clbench_track.subjects.application.journal import Journal, Span, device_names

_Event = dict[str, Any]


def trace_text(journals: Sequence[Journal], device: str) -> str:
    """Each device of each process is a process of the trace, since each has a clock of its own."""
    events: list[_Event] = []
    processes, tracks, arrows = count(1), count(1), count(1)
    for journal in journals:
        devices = defaultdict(list)
        for span in sorted(journal.spans, key=lambda span: span.id):
            devices[span.tally.device].append(span)
        for own, name in device_names(devices).items():
            title = journal.program + f" (process {journal.pid})" * (len(journals) > 1)
            title += f" on {name}" * (len(devices) > 1)
            events += _process(title, devices[own], next(processes), tracks, arrows)
    about = json.dumps({"clbench_format": str(FORMAT), "device": device})
    lines = ",\n".join(json.dumps(event, separators=(",", ":")) for event in events)
    return f'{{"displayTimeUnit":"ns","otherData":{about},"traceEvents":[\n{lines}\n]}}\n'


def _process(
    title: str, spans: list[Span], pid: int, tracks: Iterator[int], arrows: Iterator[int]
) -> Iterator[_Event]:
    lanes = _lanes(spans)
    track_of = {lane: next(tracks) for lane in sorted(set(lanes.values()))}
    yield {
        "ph": "M",
        "name": "process_name",
        "pid": pid,
        "tid": min(track_of.values()),
        "args": {"name": title},
    }
    for (queue, lane), tid in track_of.items():
        name = f"queue {queue}" + f" ({lane + 1})" * bool(lane)
        yield {"ph": "M", "name": "thread_name", "pid": pid, "tid": tid, "args": {"name": name}}

    stamps = {span.id: _ordered(span.stamps) for span in spans}
    origin = min(own[0] for own in stamps.values())

    def event(phase: str, name: str, command: int, stamp: float) -> _Event:
        tid = track_of[lanes[command]]
        return {"ph": phase, "name": name, "cat": "opencl", "pid": pid, "tid": tid, "ts": stamp / 1000}

    def middle(command: int) -> float:
        return (sum(stamps[command][2:]) - 2 * origin) / 2

    for span in spans:
        queued, submitted, start, end = (stamp - origin for stamp in stamps[span.id])
        waits = [wait for wait in span.waits if wait in stamps and wait < span.id]
        facts = {"id": span.id, "queue": f"queue {span.queue}", "in_order": span.in_order, "waits": waits}
        facts |= {"queued_ns": queued, "submitted_ns": submitted, "start_ns": start, "end_ns": end}
        yield event("X", span.tally.name, span.id, start) | {"dur": (end - start) / 1000, "args": facts}
        for wait, arrow in zip(waits, arrows, strict=False):
            yield event("s", "waits", wait, middle(wait)) | {"id": arrow}
            yield event("f", "waits", span.id, middle(span.id)) | {"id": arrow, "bp": "e"}


def _ordered(stamps: Sequence[int]) -> tuple[int, int, int, int]:
    """Drivers leave some stamps at 0, and take others from a clock that runs a little ahead."""
    queued, submitted, start, end = stamps
    submitted = min(submitted or start, start)
    return min(queued or submitted, submitted), submitted, start, end


def _lanes(spans: list[Span]) -> dict[int, tuple[int, int]]:
    """Each command's queue, and its lane there. A viewer drops slices that overlap on one track."""
    busy_until: dict[int, list[int]] = defaultdict(list)
    lanes = {}
    for span in sorted(spans, key=lambda span: span.stamps[2:]):
        ends, (start, end) = busy_until[span.queue], span.stamps[2:]
        lane = next((lane for lane, until in enumerate(ends) if until <= start), len(ends))
        ends[lane : lane + 1] = [end]
        lanes[span.id] = span.queue, lane
    return lanes

"""Traces in clbench's format, from an invented schedule."""

import json
from pathlib import Path

DELAY_NS = 1_000_000


class Schedule:
    """Starts each command once its queue is free and its waits have ended."""

    def __init__(self, name, in_order=True):
        self.name, self.in_order, self.commands, self.free = name, in_order, [], {}

    def add(self, name, queue, duration, waits=(), lane=None):
        lane = lane or queue
        start = 2000 + max([self.free.get(lane, DELAY_NS), *(self.commands[i][2]["end_ns"] for i in waits)])
        self.free[lane] = start + duration
        index = len(self.commands)
        stamps = {
            "queued_ns": 10 * index,
            "submitted_ns": 10 * index + 5,
            "start_ns": start,
            "end_ns": start + duration,
        }
        self.commands.append(
            (
                name,
                lane,
                {"id": index, "queue": queue, "in_order": self.in_order, "waits": list(waits), **stamps},
            )
        )
        return index


def pipeline(variant, chunks=1):
    one_queue = variant == "out_of_order"
    schedule = Schedule(f"Pipeline/{variant}/pinned/n:10000000/manual_time", in_order=not one_queue)
    up, compute, down = ["main"] * 3 if one_queue else ["upload", "compute", "download"]
    for _ in range(chunks):
        a, b, c = (schedule.add(f"upload {name}", up, 720_000 // chunks) for name in "ABC")
        sums = {"A+B": [a, b], "B+C": [b, c]}
        added = {
            name: schedule.add(f"add {name}", compute, 50_000 // chunks, waits)
            for name, waits in sums.items()
        }
        for name, index in added.items():
            schedule.add(f"download {name}", down, 730_000 // chunks, [index])
    return schedule


def factorisation(commands):
    schedule = Schedule("LU/blocked/n:8192/manual_time")
    updates = []
    for step in range(commands // 2):
        panel = schedule.add(f"panel {step}", "panel", 9000, updates[-2:-1])
        updates.append(schedule.add(f"update {step}", "main", 20_000 - 30_000 * step // commands, [panel]))
    return schedule


def write_trace(path, *schedules):
    events = []
    for pid, schedule in enumerate(schedules, 1):
        lanes = list(schedule.free)
        events.append({"ph": "M", "name": "process_name", "pid": pid, "args": {"name": schedule.name}})
        events += [
            {"ph": "M", "name": "thread_name", "pid": pid, "tid": tid, "args": {"name": lane}}
            for tid, lane in enumerate(lanes)
        ]
        events += [
            {"ph": "X", "name": name, "pid": pid, "tid": lanes.index(lane), "args": args}
            for name, lane, args in schedule.commands
        ]
    about = {"clbench_format": "1", "device": "Made-up GPU"}
    Path(path).write_text(json.dumps({"otherData": about, "traceEvents": events}))
    return path

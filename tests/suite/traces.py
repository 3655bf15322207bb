"""Reads a file that --trace wrote."""

from collections import defaultdict
from dataclasses import dataclass, field

import support


@dataclass
class Traced:
    """One benchmark's part of a trace."""

    tracks: dict = field(default_factory=dict)  # names, by tid
    commands: list = field(default_factory=list)  # slices with their args merged in, in the file's order
    flows: list = field(default_factory=list)  # both ends of every arrow


def read(file):
    """The traced benchmarks, by name."""
    names = {}
    processes = defaultdict(Traced)
    for event in support.strict_json(file.read_text(encoding="utf-8"))["traceEvents"]:
        process = processes[event["pid"]]
        match event:
            case {"ph": "M", "name": "process_name", "args": {"name": name}}:
                assert name not in names, f"{name} is traced twice"
                names[name] = process
            case {"ph": "M", "name": "thread_name", "args": {"name": name}}:
                process.tracks[event["tid"]] = name
            case {"ph": "X"}:
                process.commands.append(event | event["args"])
            case {"ph": "s" | "f"}:
                process.flows.append(event)
            case _:
                raise AssertionError(f"an unknown event: {event}")
    return names

"""Reads what the layer wrote for each process. layer/journal.hpp defines the records."""

import statistics
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from clbench_track.base.errors import TrackError

_VERSION = 2
_CHUNK_BYTES = 1 << 18
_HEAD = struct.Struct("=II")
_PROCESS, _ROW, _BIN, _SPAN = (struct.Struct(f"={words}Q") for words in (4, 14, 5, 8))


class Device(NamedTuple):
    name: str
    board: str
    type: str
    platform: str
    driver: str
    version: str
    uuid: str


class Bin(NamedTuple):
    """Launches whose times differ by less than 1 part in 256."""

    mean_ns: float
    launches: int


@dataclass(eq=False)
class Tally:
    """One process's commands of one name, code and shape."""

    name: str
    device: Device
    launches: int
    mixed: bool  # it holds the shapes that found no room
    code: str
    options: str
    bytes: int
    global_size: tuple[int, ...]
    local_size: tuple[int, ...]
    local_bytes: int
    private_bytes: int
    passed_over: int  # launches that were not timed. Each counts in the bin of the next that was
    owed: int  # those of them that had no next
    bins: list[Bin] = field(default_factory=list)


class Span(NamedTuple):
    tally: Tally
    id: int
    queue: int
    in_order: bool
    stamps: tuple[int, ...]  # queued, submitted, start, end
    waits: tuple[int, ...]


@dataclass
class Journal:
    program: str = ""
    pid: int = 0
    commands: int = 0
    incomplete: bool = True
    tallies: list[Tally] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)


def read_journals(folder: Path) -> list[Journal]:
    return sorted((_parse(path.read_bytes()) for path in folder.glob("journal-*")), key=lambda j: j.pid)


def commands_so_far(folder: Path) -> int:
    """Reads little, since the application is still running."""
    total = 0
    for path in folder.glob("journal-*"):
        with path.open("rb") as file:
            total += _parse(file.read(_HEAD.size + _PROCESS.size)).commands
    return total


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    for start in range(0, len(data), _CHUNK_BYTES):
        place, end = start, min(start + _CHUNK_BYTES, len(data))
        while place + _HEAD.size < end:
            kind, length = _HEAD.unpack_from(data, place)
            if not kind:
                break
            place += _HEAD.size
            yield kind, data[place : place + length]
            place += -(-length // 8) * 8


def _parse(data: bytes) -> Journal:
    journal = Journal()
    for kind, body in _records(data):
        if kind == 1:
            version, journal.pid, journal.commands, incomplete = _PROCESS.unpack_from(body)
            if version != _VERSION:
                raise TrackError("the layer is from another version of clbench; build or install this one's")
            journal.program, journal.incomplete = _texts(body[_PROCESS.size :])[0], bool(incomplete)
        elif kind == 2:
            journal.tallies.append(_tally(body))
        elif kind == 3:
            row, least, most, launches, total = _BIN.unpack_from(body)
            if launches:  # a process may have been killed between adding a time and counting it
                journal.tallies[row].bins.append(Bin(min(max(total / launches, least), most), launches))
        elif kind == 4:
            row, number, queue, in_order, *stamps = _SPAN.unpack_from(body)
            waits = tuple(memoryview(body[_SPAN.size :]).cast("Q"))
            journal.spans.append(
                Span(journal.tallies[row], number, queue, bool(in_order), tuple(stamps), waits)
            )
    for tally in journal.tallies:
        if tally.owed and tally.bins:
            tally.bins.append(Bin(statistics.fmean(*zip(*tally.bins, strict=True)), tally.owed))
    return journal


def _tally(body: bytes) -> Tally:
    launches, mixed, code, size, *sizes, local_bytes, private_bytes, passed_over, owed = _ROW.unpack_from(
        body
    )
    name, options, *device = _texts(body[_ROW.size :])
    return Tally(
        name,
        Device(*device),
        launches,
        bool(mixed),
        f"{code:016x}" if code else "",
        options,
        size,
        tuple(filter(None, sizes[:3])),
        tuple(filter(None, sizes[3:])),
        local_bytes,
        private_bytes,
        passed_over,
        owed,
    )


def _texts(data: bytes) -> list[str]:
    return [text.strip() for text in data.decode(errors="replace").split("\0")]

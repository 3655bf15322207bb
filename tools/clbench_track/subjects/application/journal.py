"""Reads what the layer wrote for each process. layer/journal.hpp defines the records."""

import struct
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from clbench_track.base.errors import TrackError
from clbench_track.base.groups import grouped

_VERSION = 3
_CHUNK_BYTES = 1 << 18
_HEAD = struct.Struct("=II")
_PROCESS, _ROW, _BIN, _SPAN = (struct.Struct(f"={words}Q") for words in (13, 16, 5, 8))
_CALL, _READ = struct.Struct("=qQ"), struct.Struct("=Q")


class Device(NamedTuple):
    name: str
    board: str
    model: str
    type: str
    platform: str
    driver: str
    version: str
    id: str
    place: str = "0"  # among its platform's devices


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
    extra_ns: int = 0  # how much longer than the bins say they were seen to take
    unclear_ns: int = 0  # the same, where they may as well have been waiting for an event
    bins: list[Bin] = field(default_factory=list)

    @property
    def total_ns(self) -> float:
        return sum(each.mean_ns * each.launches for each in self.bins) + self.extra_ns

    @property
    def is_kernel(self) -> bool:
        """The layer's names for the other commands have a hyphen, which a kernel's cannot."""
        return "-" not in self.name or self.name in ("other-kernels", "native-kernel", "command-buffer")


class Span(NamedTuple):
    tally: Tally
    id: int
    queue: int
    in_order: bool
    stamps: tuple[int, ...]  # queued, submitted, start, end
    waits: tuple[int, ...]


@dataclass
class Journal:
    """Its numbers are those of ProcessRecord."""

    program: str = ""
    pid: int = 0
    commands: int = 0
    incomplete: int = True
    first_ns: int = 0
    last_ns: int = 0
    overlap_ns: int = 0
    builds: int = 0
    build_ns: int = 0
    span_build_ns: int = 0
    held_bytes: int = 0
    peak_bytes: int = 0
    moved_bytes: int = 0
    tallies: list[Tally] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    refused: Counter[str] = field(default_factory=Counter)  # calls, by function and status
    unmeasured: Counter[str] = field(default_factory=Counter)  # calls that gave work, by function
    reads: list[int] = field(default_factory=list)  # digests of its data, which no file may keep


def read_journals(folder: Path) -> list[Journal]:
    """In the order in which the processes began to use a device."""
    journals = [_parse(path.read_bytes()) for path in folder.glob("journal-*")]
    for journal in journals:  # a device's clock may run ahead of the host's
        journal.last_ns = min(journal.last_ns, time.monotonic_ns())
    return sorted(journals, key=lambda journal: journal.first_ns)


def progress(folder: Path) -> int:
    """The commands and builds so far. It reads little, since the application is still running."""
    total = 0
    for path in folder.glob("journal-*"):
        with path.open("rb") as file:
            journal = _parse(file.read(_HEAD.size + _PROCESS.size))
        total += journal.commands + journal.builds
    return total


def device_names(devices: Iterable[Device]) -> dict[Device, str]:
    """Those that share a name are numbered from the second on."""
    namesakes = grouped(sorted(set(devices), key=lambda d: (int(d.place), d)), lambda device: device.name)
    return {
        device: name + f" ({number})" * (number > 1)
        for name, own in namesakes.items()
        for number, device in enumerate(own, 1)
    }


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
            if _READ.unpack_from(body)[0] != _VERSION:
                raise TrackError("the layer is from another version of clbench; build or install this one's")
            journal = Journal(_texts(body[_PROCESS.size :])[0], *_PROCESS.unpack_from(body)[1:])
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
        elif kind == 5:
            (status, calls), function = _CALL.unpack_from(body), _texts(body[_CALL.size :])[0]
            if status:
                journal.refused[f"{function} ({status})"] += calls
            else:
                journal.unmeasured[function] += calls
        elif kind == 6:
            journal.reads += _READ.unpack(body)
    for tally in journal.tallies:
        if tally.owed and tally.bins:
            tally.bins.append(Bin(max(tally.bins, key=lambda each: each.launches).mean_ns, tally.owed))
    return journal


def _tally(body: bytes) -> Tally:
    launches, mixed, code, size, *rest = _ROW.unpack_from(body)
    name, options, *device = _texts(body[_ROW.size :])
    return Tally(
        name,
        Device(*device),
        launches,
        bool(mixed),
        f"{code:016x}" if code else "",
        options,
        size,
        tuple(filter(None, rest[:3])),
        tuple(filter(None, rest[3:6])),
        *rest[6:],
    )


def _texts(data: bytes) -> list[str]:
    return [text.strip() for text in data.decode(errors="replace").split("\0")]

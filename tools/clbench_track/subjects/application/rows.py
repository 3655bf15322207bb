"""Turns the tallies of an application's processes into the rows for its parts.

A kernel or a kind of transfer has a row for each shape, whose time is that of one launch, and a total that
those are part of. The totals are in turn part of one row for all the commands.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from clbench_track.base.groups import grouped
from clbench_track.base.units import format_time
from clbench_track.results.document import Entry
from clbench_track.results.writer import new_entry, timing
from clbench_track.subjects.application.journal import Tally, device_names

MOST_SHAPES = 64  # as in layer/tally.cpp

Axes = dict[str, str | int]
_LEAST_FOR_NOISE = 3


class Times:
    """The launches of some tallies together."""

    def __init__(self, tallies: Sequence[Tally]) -> None:
        self._bins = sorted(each for tally in tallies for each in tally.bins)
        self._ends = list(accumulate(each.launches for each in self._bins))
        self.timed = self._ends[-1] if self._ends else 0
        self.launches = sum(tally.launches for tally in tallies)
        self.total_ns = round(sum(tally.total_ns for tally in tallies))

    def quantile(self, share: float) -> float:
        rank, part = divmod(share * (self.timed - 1), 1)
        low, high = (self._bins[bisect_right(self._ends, rank + step)].mean_ns for step in (0, part > 0))
        return low + part * (high - low)

    @property
    def noise(self) -> float:
        """The distance between the quartiles, as a share of the median."""
        return (self.quantile(0.75) - self.quantile(0.25)) / (self.quantile(0.5) or 1)


def part_entries(tallies: Sequence[Tally], axes: Axes, whole: str) -> list[Entry]:
    """The sum of all comes first, as a part of the row `whole`. Then come those that took the most time."""
    everything = new_row("all-commands", "total", axes) | {"part_of": whole}
    entries = []
    every: list[Sequence[Tally]] = []
    for where, own in sorted(_kernels(tallies), key=lambda item: -Times(item[1]).total_ns):
        name, shapes = own[0].name, list(_shapes(own))
        total = new_row(name, "total", axes | where) | {"part_of": everything["name"]}
        entries.append(total | _total(parts := [members for _, members in shapes]))
        entries += [
            new_row(name, "", axes | where | shape) | {"part_of": total["name"]} | _launch(members)
            for shape, members in shapes
        ]
        every += parts
    return [everything | _total(every), *entries]


def _kernels(tallies: Sequence[Tally]) -> Iterator[tuple[Axes, list[Tally]]]:
    """Each is of one program and options, on one device.

    An edit changes a program's hash, so programs that share a kernel's name are numbered in the order of use.
    """
    devices = device_names(tally.device for tally in tallies)
    for (_, device), own in grouped(tallies, lambda tally: (tally.name, tally.device)).items():
        where: Axes = {"device": devices[device].replace("/", "-")} if len(devices) > 1 else {}
        programs = list(grouped(own, lambda tally: (tally.code, tally.options)).values())
        for number, members in enumerate([own] if any(tally.mixed for tally in own) else programs, 1):
            yield where | ({"program": number} if number > 1 else {}), members


def _shapes(tallies: list[Tally]) -> Iterator[tuple[Axes, list[Tally]]]:
    shapes = grouped(tallies, lambda tally: (tally.global_size, tally.local_size, tally.bytes))
    # Which shapes came first may differ between runs, so none of too many keeps a row of its own.
    if len(shapes) > MOST_SHAPES or any(tally.mixed for tally in tallies):
        yield {"shapes": "many"}, [_without_shape(tally) for tally in tallies]
        return
    for (global_size, local_size, size), members in sorted(shapes.items()):
        if global_size:
            yield {"global": _size(global_size), "local": _size(local_size) or "auto"}, members
        else:
            yield {"bytes": size} if size else {}, members


def _without_shape(tally: Tally) -> Tally:
    return replace(tally, global_size=(), local_size=(), bytes=0, code="", options="")


def _size(sizes: tuple[int, ...]) -> str | int:
    return sizes[0] if len(sizes) == 1 else "x".join(map(str, sizes))


def new_row(family: str, variant: str, axes: Axes) -> Entry:
    parts = [family, variant, *(f"{key}:{value}" for key, value in axes.items()), "manual_time"]
    return new_entry("/".join(filter(None, parts))) | {
        "family": family,
        "variant": variant,
        "axes": axes,
        "role": "kernel",
        "kernels": "",
    }


def _launch(tallies: Sequence[Tally]) -> Entry:
    times = Times(tallies)
    if not times.timed:
        return _figures(tallies, 0, 0)
    entry = _figures(tallies, times.timed, time := times.quantile(0.5))
    entry["quantiles_ns"] = [times.quantile(quarter / 4) for quarter in range(5)]
    entry["commands"] = [_command(tallies[0], 1, time)]
    if times.timed >= _LEAST_FOR_NOISE:
        entry["noise_percent"] = 100 * times.noise
    # To map memory, a driver need not move it.
    if (size := tallies[0].bytes) and time and not tallies[0].name.startswith("map-"):
        entry |= {"bytes": size, "GB/s": size / time, "headline": "GB/s"}
    return entry


def _total(parts: Sequence[Sequence[Tally]]) -> Entry:
    tallies = [tally for part in parts for tally in part]
    total = Times(tallies).total_ns
    entry = _figures(tallies, 1, total) | {"is_total": True}
    # A transfer's size is no part of a command, so its sizes come together here.
    distinct = grouped(tallies, lambda t: (t.name, t.code, t.options, t.global_size, t.local_size))
    commands = [(own[0], times) for own in distinct.values() if (times := Times(own)).timed]
    entry["commands"] = [_command(tally, t.timed, t.total_ns / t.timed) for tally, t in commands]
    # A sum also feels the few slow launches that a median passes over.
    steady = [times for part in parts if (times := Times(part)).timed >= _LEAST_FOR_NOISE]
    if 2 * (seen := sum(times.total_ns for times in steady)) > total:
        unsteady = (max(t.noise * t.total_ns, abs(t.total_ns - t.timed * t.quantile(0.5))) for t in steady)
        entry["noise_percent"] = 100 * sum(unsteady) / seen
    return entry


def _figures(tallies: Sequence[Tally], iterations: int, time_ns: float) -> Entry:
    times = Times(tallies)
    moving = Times([tally for tally in tallies if not tally.is_kernel])
    entry = timing(iterations, time_ns) | {
        "launches": times.launches,
        "total_ns": times.total_ns,
        "host_dependent": moving.total_ns > 0.01 * times.total_ns,
    }
    if passed_over := sum(tally.passed_over for tally in tallies):
        entry["launches_timed"] = times.launches - passed_over
    untimed = (
        f"{times.launches - times.timed} of {times.launches} launched did not finish, or got no timestamps"
    )
    if not times.timed:
        entry |= {"skipped": True, "skip_message": untimed}
    elif times.timed < times.launches:
        entry |= {"warning": untimed, "timing_warning": False}
    elif (unclear := sum(tally.unclear_ns for tally in tallies)) > times.total_ns:
        entry["warning"] = (
            f"launches that were not timed ran, or waited for events, for {format_time(unclear)} more"
        )
    return entry


def _command(tally: Tally, launches: int, time_ns: float) -> dict[str, Any]:
    command: dict[str, Any] = {"name": tally.name, "count": launches, "time_ns": time_ns}
    if tally.global_size:
        command |= {"global": list(tally.global_size), "options": tally.options}
        command |= {"local": list(tally.local_size)} if tally.local_size else {}
        command |= {"code": tally.code} if tally.code else {}
        command |= {"local_bytes": tally.local_bytes, "private_bytes": tally.private_bytes}
    return command

"""Turns the tallies of an application's processes into the rows of a result file.

A command's name has a row for each shape, whose time is that of one launch, and a total that those are part
of. The totals are in turn part of one row for the whole application.
"""

import statistics
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from clbench_track.base.groups import grouped
from clbench_track.results.document import Entry
from clbench_track.results.writer import new_entry, timing
from clbench_track.subjects.application.journal import Tally

WHOLE = "all-commands"
MOST_SHAPES = 64  # as in layer/tally.cpp

_Axes = dict[str, str | int]
_LEAST_FOR_NOISE = 3


class _Times:
    """The launches of some tallies together."""

    def __init__(self, tallies: Sequence[Tally]) -> None:
        self._bins = sorted(each for tally in tallies for each in tally.bins)
        self._ends = list(accumulate(each.launches for each in self._bins))
        self.timed = self._ends[-1] if self._ends else 0
        self.launches = sum(tally.launches for tally in tallies)
        self.total_ns = round(sum(each.mean_ns * each.launches for each in self._bins))

    def quantile(self, share: float) -> float:
        rank, part = divmod(share * (self.timed - 1), 1)
        low, high = (self._bins[bisect_right(self._ends, rank + step)].mean_ns for step in (0, part > 0))
        return low + part * (high - low)

    @property
    def noise(self) -> float:
        """The distance between the quartiles, as a share of the median."""
        return (self.quantile(0.75) - self.quantile(0.25)) / (self.quantile(0.5) or 1)


def make_entries(tallies: Sequence[Tally], failure: str) -> list[Entry]:
    """The whole comes first, and carries any failure. Then come the names that took the most time."""
    whole = _row(WHOLE, "total", {})
    several = len({tally.device.name for tally in tallies}) > 1
    named = grouped(tallies, lambda tally: (tally.name, tally.device.name))
    entries = []
    every: list[Sequence[Tally]] = []
    for (name, device), own in sorted(named.items(), key=lambda item: -_Times(item[1]).total_ns):
        where: _Axes = {"device": device.replace("/", "-")} if several else {}
        shapes = list(_shapes(own))
        total = _row(name, "total", where) | {"part_of": whole["name"]}
        entries.append(total | _total(parts := [part for _, members in shapes for part in _builds(members)]))
        entries += [
            _row(name, "", where | axes) | {"part_of": total["name"]} | _launch(members)
            for axes, members in shapes
        ]
        every += parts
    whole |= _total(every)
    if failure:
        whole = {key: value for key, value in whole.items() if not key.startswith("skip")}
        whole |= {"error_occurred": True, "error_message": failure}
    return [entry | {"family_index": index} for index, entry in enumerate([whole, *entries])]


def _shapes(tallies: list[Tally]) -> Iterator[tuple[_Axes, list[Tally]]]:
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


def _builds(tallies: Sequence[Tally]) -> list[list[Tally]]:
    """Kernels of one name and shape may come from several programs."""
    return list(grouped(tallies, lambda tally: (tally.code, tally.options)).values())


def _row(family: str, variant: str, axes: _Axes) -> Entry:
    parts = [family, variant, *(f"{key}:{value}" for key, value in axes.items()), "manual_time"]
    return new_entry("/".join(filter(None, parts))) | {
        "family": family,
        "variant": variant,
        "axes": axes,
        "role": "kernel",
        "verified": False,
        "kernels": "",
    }


def _launch(tallies: Sequence[Tally]) -> Entry:
    times = _Times(tallies)
    builds = [(own[0], each) for own in _builds(tallies) if (each := _Times(own)).timed]
    if not builds:
        return _figures(tallies, 0, 0)
    # The median of two programs' times together could lie anywhere between them.
    time = statistics.fmean((t.quantile(0.5) for _, t in builds), [t.timed for _, t in builds])
    entry = _figures(tallies, times.timed, time)
    entry["quantiles_ns"] = [times.quantile(quarter / 4) for quarter in range(5)]
    entry["commands"] = [_command(tally, 1, t.quantile(0.5) * t.timed / times.timed) for tally, t in builds]
    if times.timed >= _LEAST_FOR_NOISE:
        entry["noise_percent"] = 100 * max(t.noise for _, t in builds)
    # To map memory, a driver need not move it.
    if (size := tallies[0].bytes) and time and not tallies[0].name.startswith("map-"):
        entry |= {"bytes": size, "GB/s": size / time, "headline": "GB/s"}
    return entry


def _total(parts: Sequence[Sequence[Tally]]) -> Entry:
    tallies = [tally for part in parts for tally in part]
    total = _Times(tallies).total_ns
    entry = _figures(tallies, 1, total) | {"is_total": True}
    # A transfer's size is no part of a command, so its sizes come together here.
    distinct = grouped(tallies, lambda t: (t.name, t.code, t.options, t.global_size, t.local_size))
    commands = [(own[0], times) for own in distinct.values() if (times := _Times(own)).timed]
    entry["commands"] = [_command(tally, t.timed, t.total_ns / t.timed) for tally, t in commands]
    # A sum also feels the few slow launches that a median passes over.
    steady = [times for part in parts if (times := _Times(part)).timed >= _LEAST_FOR_NOISE]
    if 2 * (seen := sum(times.total_ns for times in steady)) > total:
        unsteady = (max(t.noise * t.total_ns, abs(t.total_ns - t.timed * t.quantile(0.5))) for t in steady)
        entry["noise_percent"] = 100 * sum(unsteady) / seen
    return entry


def _figures(tallies: Sequence[Tally], iterations: int, time_ns: float) -> Entry:
    times = _Times(tallies)
    moving = _Times([tally for tally in tallies if not _is_kernel(tally)])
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
    return entry


def _is_kernel(tally: Tally) -> bool:
    """The layer's names for the other commands have a hyphen, which a kernel's cannot."""
    return "-" not in tally.name or tally.name == "other-kernels"


def _command(tally: Tally, launches: int, time_ns: float) -> dict[str, Any]:
    command: dict[str, Any] = {"name": tally.name, "count": launches, "time_ns": time_ns}
    if tally.global_size:
        command |= {"global": list(tally.global_size), "options": tally.options}
        command |= {"local": list(tally.local_size)} if tally.local_size else {}
        command |= {"code": tally.code} if tally.code else {}
        command |= {"local_bytes": tally.local_bytes, "private_bytes": tally.private_bytes}
    return command

"""A sweep sets one variant beside its peers over many shapes. data/NAME-sweep.csv keeps each."""

import csv
import io
import math
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from clbench_figures.cells import times
from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.base import escape
from clbench_track.base.errors import TrackError
from clbench_track.base.groups import grouped
from clbench_track.results.model import Role
from clbench_track.results.titles import title_of


class Bar(NamedTuple):
    """A line of the file."""

    device: str
    benchmark: str
    peer: str
    shape: str
    rate: float
    unit: str
    speed: float  # over the peer's, by the device's clock
    wall_speed: float | None = None  # and by the host's


def bars_of(device: Device) -> Iterator[Bar]:
    """Each of the suite's own rows, beside the vendor's, each library and its ceiling."""
    for row in device.rows.values():
        if row.role is not Role.KERNEL or not row.rate:
            continue
        peers: list[tuple[str, float, float | None]] = []
        for peer in device.family(row.family):
            if _is_peer(peer, row) and (speed := row.speed_over(peer)):
                own, other = (each.counters.get("wall_ns") for each in (row, peer))
                peers.append((title_of(peer.variant), speed, other / own if own and other else None))
        if row.peak_percent:
            peers.append((f"the {row.ceiling} ceiling", row.peak_percent / 100, None))
        if not peers:
            raise TrackError(f"{row.name} has no peer")
        name, shape = f"{row.family}/{row.variant}", str(row.shape).removeprefix("row NN ")
        for title, speed, wall_speed in peers:
            yield Bar(device.title, name, title, shape, *row.rate, speed, wall_speed)


def _is_peer(other: Measurement, row: Measurement) -> bool:
    """It may lack an axis that means nothing to it, such as the kind of input."""
    is_library = other.role in (Role.LIBRARY, Role.VENDOR)
    return is_library and other.algorithm == row.algorithm and other.axes.items() <= row.axes.items()


def to_csv(bars: Sequence[Bar]) -> str:
    def cell(value: str | float | None) -> str:
        return escape.csv_text(value) if isinstance(value, str) else "" if value is None else f"{value:.6g}"

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([Bar._fields, *(map(cell, bar) for bar in bars)])
    return text.getvalue()


def read_sweeps(folder: Path) -> dict[str, list[Bar]]:
    """By the name of each one's chart."""
    return {f"{path.stem}.svg": _read(path) for path in sorted(folder.glob("*-sweep.csv"))}


def _read(path: Path) -> list[Bar]:
    try:
        _, *lines = csv.reader(path.read_text(encoding="utf-8").splitlines())
        bars = [
            Bar(
                device,
                name,
                peer,
                shape,
                _figure(rate),
                unit,
                _figure(speed),
                _figure(wall) if wall else None,
            )
            for device, name, peer, shape, rate, unit, speed, wall in lines
        ]
    except (OSError, ValueError, csv.Error) as error:
        raise TrackError(f"{path}: {error}") from None
    if not bars:
        raise TrackError(f"{path} holds no shape")
    return bars


def _figure(text: str) -> float:
    if not 0 < (value := float(text)) < math.inf:
        raise ValueError(f"{text} is no rate or ratio")
    return value


def contests(bars: Sequence[Bar]) -> list[list[Bar]]:
    """One for each variant and peer, with its weakest shape first."""
    groups = grouped(bars, lambda bar: (bar.device, bar.benchmark, bar.peer)).values()
    return [sorted(group, key=lambda bar: bar.speed) for group in groups]


def summary(sweeps: dict[str, list[Bar]]) -> str:
    lines = ["| Variant | Beside | Shapes | Geometric mean | Least |", "| --- | --- | --: | --: | --: |"]
    for chart, bars in sweeps.items():
        for group in contests(bars):
            least, mean = group[0], statistics.geometric_mean(bar.speed for bar in group)
            names = (f"[{escape.markdown(least.benchmark)}]({chart})", escape.markdown(least.peer))
            lines.append(f"| {' | '.join((*names, str(len(group)), times(mean), times(least.speed)))} |")
    return "\n".join(lines)

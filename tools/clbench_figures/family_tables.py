"""The tables of one family on one device. Each function gives a caption and the Markdown."""

import math
from itertools import takewhile

from clbench_figures.cells import ABSENT, any_of, by_case, gain, is_hand_written, percent, rate, share, table
from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.families import in_ladder_order, sibling, vendor_rival
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.base.units import format_number, format_time
from clbench_track.results.model import Status

# Above these the ladder forks: `cpu` and `tensor` are alternatives, each for its own kind of device.
_PORTABLE_RUNGS = ("naive", "tiled", "coarse", "vector", "register")


def _variants(device: Device, family: str) -> list[str]:
    """Those that ran or failed somewhere."""
    rows = [row for row in device.family(family) if row.status is not Status.SKIPPED]
    return in_ladder_order(rows)


def transpose(device: Device) -> tuple[str, str]:
    copies = [row for row in device.rows.values() if row.defines_ceiling == "copy"]
    variants = _variants(device, "Transpose")
    grid = [["Shape", *variants, "copy"]]
    for case in by_case(device.family("Transpose")):
        moved = max(row.bytes or 0 for row in case.values())
        copy = next(
            (row for row in copies if row.bytes and math.isclose(row.bytes, moved, rel_tol=1e-3)), None
        )
        cells = (rate(case.get(v), share(case.get(v), copy)) for v in variants)
        grid.append([str(any_of(case).shape), *cells, rate(copy)])
    return "in GB/s, and as a percent of a copy of as many bytes", table(grid)


def gemm(family: str, device: Device) -> tuple[str, str]:
    """The ladder at the largest square shape that lacks at most one of its rungs."""
    cases = by_case(
        row for row in device.family(family) if row.shape.tags == ("row", "NN") and row.shape.side
    )
    if not cases:
        return "", ""
    rungs = [sum(bool(row.rate) and is_hand_written(row) for row in case.values()) for case in cases]
    case = [case for case, number in zip(cases, rungs, strict=True) if number >= max(rungs) - 1][-1]
    grid = [["Variant", "GFLOPS", "Gain", "Of its ceiling", "Of CLBlast", "Of tuned CLBlast", "Of vendor"]]
    for row in (case[variant] for variant in _variants(device, family) if variant in case):
        lower = [case[rung] for rung in takewhile(row.variant.__ne__, _PORTABLE_RUNGS) if rung in case]
        below = lower[-1] if lower and is_hand_written(row) else None
        step = f"{gain(row, below)} {below.variant}" if below and row.rate else ABSENT
        shares = (share(row, rival) for rival in _gemm_rivals(device, row))
        grid.append([row.variant, rate(row), step, percent(row.peak_percent), *shares])
    return str(any_of(case).shape), table(grid)


def _gemm_rivals(device: Device, row: Measurement) -> list[Measurement | None]:
    return [sibling(device, row, "clblast"), sibling(device, row, "clblast_tuned"), vendor_rival(device, row)]


def gemv(device: Device) -> tuple[str, str]:
    variants = _variants(device, "Gemv")
    grid = [["Shape", *variants]]
    for case in by_case(device.family("Gemv")):
        rows = (case.get(variant) for variant in variants)
        grid.append(
            [
                str(any_of(case).shape),
                *(rate(row, percent(row.peak_percent if row else None)) for row in rows),
            ]
        )
    return "in GB/s, and as a percent of the read ceiling", table(grid)


def lu(device: Device) -> tuple[str, str]:
    def cell(row: Measurement | None) -> str:
        wall_ns = row.counters.get("wall_ns") if row else None
        if row and row.rate and row.time_ns and wall_ns:
            return rate(row, format_number(row.rate.value * row.time_ns / wall_ns))
        return rate(row)

    cases = by_case(device.family("LU"))
    grid = [["Variant", *(str(any_of(case).shape) for case in cases)]]
    grid += [[variant, *(cell(case.get(variant)) for case in cases)] for variant in _variants(device, "LU")]
    for variant in ("blocked", "pivoted"):
        rows = (case.get(variant) for case in cases)
        grid.append(
            [f"{variant}, of vendor", *(share(row, row and vendor_rival(device, row)) for row in rows)]
        )
    return "in GFLOPS by device time, and in brackets by the host's clock", table(grid)


def pipeline(device: Device) -> tuple[str, str]:
    grid = [["Memory", "Variant", "Time", "GB/s", "Over serial", "Of the uploads' bound", "Overlap", "Idle"]]
    variants = in_ladder_order(device.family("Pipeline"))
    cases = by_case(device.family("Pipeline"))
    sizes = {any_of(case).shape.sizes for case in cases}
    for row in (case[variant] for case in cases for variant in variants if variant in case):
        memory = " ".join(row.shape.tags) if len(sizes) == 1 else str(row.shape)
        time = format_time(row.time_ns) if row.time_ns else ABSENT
        counters = (percent(row.counters.get(f"{name}_percent")) for name in ("peak", "overlap", "idle"))
        grid.append(
            [memory, row.variant, time, rate(row), gain(row, sibling(device, row, "serial")), *counters]
        )
    caption = f"{any_of(cases[0]).shape.volume:,} floats an array" if len(sizes) == 1 else "by size"
    return caption, table(grid, text_columns=2)

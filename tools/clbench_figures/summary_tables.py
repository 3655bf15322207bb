"""The tables with one column or row for each device."""

from collections.abc import Callable, Iterable, Sequence

from clbench_figures.cells import ABSENT, any_of, by_case, gain, is_hand_written, rate, table
from clbench_track.analysis.report.best import fastest
from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.families import sibling, vendor_rival
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.base.names import short_commit
from clbench_track.base.units import format_number, format_rate, format_time
from clbench_track.results.titles import title_of

_VENDOR_VERSIONS = {"version.cublas": "cuBLAS", "version.cuda": "CUDA", "version.scipy": "SciPy"}


def headline(devices: Sequence[Device]) -> str:
    """The libraries are shown at the shape of the hand-written figure above them."""
    return _by_device(devices, _headline_column)


def sustained(devices: Sequence[Device]) -> str:
    """The best kernel beside the vendor's, at the largest size that both ran."""
    return _by_device(devices, _sustained_column)


def _by_device(devices: Sequence[Device], column: Callable[[Device], list[tuple[str, str]]]) -> str:
    lines = zip(*map(column, devices), strict=True)
    rows = [[line[0][0], *(cell for _, cell in line)] for line in lines]
    return table([["", *(device.title for device in devices)], *rows])


def _headline_column(device: Device) -> list[tuple[str, str]]:
    """Each line's title and cell."""

    def ceiling(name: str) -> str:
        return format_number(device.ceilings[name].value) if name in device.ceilings else ABSENT

    def library(row: Measurement | None, variant: str) -> str:
        return rate(row and sibling(device, row, variant))

    def best(row: Measurement | None) -> str:
        return rate(row, row.variant, str(row.shape).removeprefix("row NN ")) if row else ABSENT

    def gemm(family: str) -> list[tuple[str, str]]:
        square = (row for row in device.family(family) if row.shape.tags == ("row", "NN") and row.shape.side)
        row = _showpiece(square, is_hand_written)
        return [
            (f"{family.upper()}, GFLOPS", best(row)),
            ("… CLBlast as shipped", library(row, "clblast")),
            ("… CLBlast tuned", library(row, "clblast_tuned")),
        ]

    transpose = _showpiece(device.family("Transpose"), is_hand_written)
    blocked = _showpiece(device.family("LU"), lambda row: row.variant == "blocked")
    pivoted = _showpiece(device.family("LU"), lambda row: row.variant == "pivoted")
    return [
        ("Copy ceiling, GB/s", ceiling("copy")),
        ("Transpose, GB/s", best(transpose)),
        ("… CLBlast", library(transpose, "clblast")),
        ("fp64 FMA ceiling, GFLOPS", ceiling("fp64")),
        ("fp64 tensor ceiling, GFLOPS", ceiling("fp64_tensor")),
        *gemm("Dgemm"),
        ("fp32 FMA ceiling, GFLOPS", ceiling("fp32") if device.family("Sgemm") else ABSENT),
        *gemm("Sgemm"),
        ("LU without pivoting, GFLOPS", best(blocked)),
        ("LU with pivoting, GFLOPS", best(pivoted)),
    ]


def _sustained_column(device: Device) -> list[tuple[str, str]]:
    def cell(family: str, wanted: Callable[[Measurement], bool]) -> str:
        rows = (row for row in device.family(family) if row.rate and wanted(row) and row.shape.side)
        cases = by_case(row for row in rows if vendor_rival(device, row))
        row = fastest(cases[-1].values()) if cases else None
        if row is None or (rival := vendor_rival(device, row)) is None:
            return ABSENT
        return f"{gain(row, rival)} {title_of(rival.variant)} ({rate(row)} / {rate(rival)})"

    return [
        ("DGEMM", cell("Dgemm", is_hand_written)),
        ("SGEMM", cell("Sgemm", is_hand_written)),
        ("LU without pivoting", cell("LU", lambda row: row.variant == "blocked")),
        ("LU with pivoting", cell("LU", lambda row: row.variant == "pivoted")),
    ]


def _showpiece(rows: Iterable[Measurement], wanted: Callable[[Measurement], bool]) -> Measurement | None:
    """The fastest wanted row, among the shapes at which most libraries ran beside it."""
    cases = [case.values() for case in by_case(row for row in rows if row.rate)]
    rivals = [
        (sum(not is_hand_written(row) for row in case), fastest(filter(wanted, case))) for case in cases
    ]
    most = max((number for number, row in rivals if row), default=0)
    return fastest(row for number, row in rivals if row and number == most)


def peak(devices: Sequence[Device]) -> str:
    def cell(row: Measurement | None) -> str:
        if row and (latency := row.counters.get("latency_ns")):
            return format_time(latency)
        if row and row.time_ns:
            return format_rate(*row.rate) if row.rate else format_time(row.time_ns)
        return rate(row)

    rows = {row.name: row for device in devices for row in device.family("Peak")}
    variants = dict.fromkeys(row.variant for row in rows.values())
    cases = (by_case(row for row in rows.values() if row.variant == variant) for variant in variants)
    grid = [
        [f"{row.variant} {row.shape}".strip(), *(cell(d.rows.get(row.name)) for d in devices)]
        for row in (any_of(case) for group in cases for case in group)
    ]
    return table([["Peak", *(device.title for device in devices)], *grid])


def sources(devices: Sequence[Device]) -> str:
    """Where the figures come from."""

    def line(device: Device) -> list[str]:
        own = [run for run in device.results if not run.is_vendor]
        vendor = [run.context for run in device.results if run.is_vendor]
        libraries = [" ".join(context["blas"].split()[:2]) for context in vendor if "blas" in context]
        libraries += [
            f"{name} {c[key]}" for c in vendor for key, name in _VENDOR_VERSIONS.items() if key in c
        ]
        facts = (
            [device.about("platform"), device.about("driver")],
            [short_commit(run.commit) for run in own],
            libraries,
        )
        return [
            device.title,
            *(", ".join(dict.fromkeys(filter(None, f))) or ABSENT for f in facts),
            str(len(own)),
        ]

    header = ["Device", "Platform and driver", "Commit", "Vendor's libraries", "Processes"]
    return table([header, *map(line, devices)], text_columns=4)

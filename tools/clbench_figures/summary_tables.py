"""The tables with one column or row for each device."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from clbench_figures.cells import ABSENT, by_case, gain, is_hand_written, rate, table
from clbench_track.analysis.report.best import fastest
from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.families import sibling, vendor_rival
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.base.names import short_commit
from clbench_track.base.units import format_number
from clbench_track.results.model import Role
from clbench_track.results.titles import title_of

_VENDOR_VERSIONS = {"version.cublas": "cuBLAS", "version.cuda": "CUDA", "version.scipy": "SciPy"}


def headline(devices: Sequence[Device]) -> str:
    """The libraries are shown at the shape of the hand-written figure above them."""
    lines = zip(*map(_headline_column, devices), strict=True)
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

    def vendor(row: Measurement | None) -> tuple[str, str]:
        rival = row and vendor_rival(device, row)
        cell = f"{gain(row, rival)} {title_of(rival.variant)} ({rate(rival)})" if row and rival else ABSENT
        return "… beside the vendor's", cell

    def gemm(family: str) -> list[tuple[str, str]]:
        square = [row for row in device.family(family) if row.shape.tags == ("row", "NN") and row.shape.side]
        row = _showpiece(square, is_hand_written)
        emulated = fastest(row for row in square if row.emulated)
        return [
            (f"{family.upper()}, GFLOPS", best(row)),
            vendor(row),
            ("… CLBlast as shipped", library(row, "clblast")),
            ("… CLBlast tuned", library(row, "clblast_tuned")),
            (f"{family.upper()} emulated in int8, GFLOPS", best(emulated)),
            vendor(emulated),
        ]

    transpose = _showpiece(device.family("Transpose"), is_hand_written)
    gemv = _showpiece(device.family("Gemv"), is_hand_written)
    blocked = _showpiece(device.family("LU"), lambda row: row.variant == "blocked")
    pivoted = _showpiece(device.family("LU"), lambda row: row.variant == "pivoted")
    return [
        ("Copy ceiling, GB/s", ceiling("copy")),
        ("Transpose, GB/s", best(transpose)),
        ("… CLBlast", library(transpose, "clblast")),
        ("Read ceiling, GB/s", ceiling("read")),
        ("GEMV, GB/s", best(gemv)),
        vendor(gemv),
        ("… CLBlast", library(gemv, "clblast")),
        ("fp64 FMA ceiling, GFLOPS", ceiling("fp64")),
        ("fp64 tensor ceiling, GFLOPS", ceiling("fp64_tensor")),
        *gemm("Dgemm"),
        ("fp32 FMA ceiling, GFLOPS", ceiling("fp32") if device.family("Sgemm") else ABSENT),
        *gemm("Sgemm"),
        ("fp16 tensor ceiling, GFLOPS", ceiling("fp16_tensor")),
        *gemm("Hgemm"),
        ("LU without pivoting, GFLOPS", best(blocked)),
        vendor(blocked),
        ("LU with pivoting, GFLOPS", best(pivoted)),
        vendor(pivoted),
    ]


def _showpiece(rows: Iterable[Measurement], wanted: Callable[[Measurement], bool]) -> Measurement | None:
    """The fastest wanted row, among the shapes at which most libraries ran beside it."""
    cases = [case.values() for case in by_case(row for row in rows if row.rate)]
    rivals = [
        (sum(row.role is not Role.KERNEL for row in case), fastest(filter(wanted, case))) for case in cases
    ]
    most = max((number for number, row in rivals if row), default=0)
    return fastest(row for number, row in rivals if row and number == most)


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
            [_heavy_rows(run.context) for run in own if run.context.get("device_type") == "gpu"],
        )
        return [
            device.title,
            *(", ".join(dict.fromkeys(filter(None, f))) or ABSENT for f in facts),
            str(len(own)),
        ]

    header = ["Device", "Platform and driver", "Commit", "Vendor's libraries", "Heavy rows", "Processes"]
    return table([header, *map(line, devices)], text_columns=5)


def _heavy_rows(context: Mapping[str, str]) -> str:
    return "sustained" if context.get("timing.settle") else "their first 0.1 s"

"""The tables of the recorded results."""

from collections.abc import Iterator, Mapping, Sequence

from clbench_figures.cells import ABSENT, beside, of_ceiling, rate, table, times
from clbench_figures.showpieces import Showpiece, showpieces
from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.families import in_ladder_order
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.base.groups import grouped
from clbench_track.base.names import short_commit
from clbench_track.results.model import Role

_VENDOR_VERSIONS = {"version.cublas": "cuBLAS", "version.cuda": "CUDA", "version.scipy": "SciPy"}
_LADDERS = ("Dgemm", "Hgemm")


def headline(devices: Sequence[Device]) -> str:
    """Of the first device."""
    grid = [["Kernel", "Rate", "Beside its peer", "In portable OpenCL C"]]
    for title, pieces in showpieces(devices[:1]).items():
        piece = pieces[devices[0]]
        peer = beside(piece.row, piece.vendor) if piece.vendor else of_ceiling(piece.row)
        portable = rate(piece.portable) if piece.row.vendor_instructions else "same"
        grid.append([title, rate(piece.row), peer, portable])
    return table(grid)


def best(devices: Sequence[Device]) -> str:
    grid = [["", *(device.title for device in devices)]]
    for title, pieces in showpieces(devices).items():
        columns = [_lines(pieces[device]) if device in pieces else [ABSENT] * 3 for device in devices]
        grid += map(list, zip([title, "… compared", "… portable"], *columns, strict=True))
    return table(grid)


def _lines(piece: Showpiece) -> list[str]:
    row = piece.row
    shape = str(row.shape).removeprefix("row NN ")
    rivals = [beside(row, rival) for rival in (piece.vendor, piece.library) if rival]
    shares = [of_ceiling(row)] if row.peak_percent else []
    return [
        f"{rate(row)} ({row.variant}, {shape})",
        ", ".join(shares + rivals) or ABSENT,
        f"{rate(piece.portable)} ({piece.portable.variant})" if piece.portable else ABSENT,
    ]


def ladders(devices: Sequence[Device]) -> str:
    """Of the first device."""
    header = ["Variant", "Rate", "Over the one before"]
    return table([header, *(line for family in _LADDERS for line in _ladder(devices[0].family(family)))])


def _ladder(rows: list[Measurement]) -> Iterator[list[str]]:
    """At the largest shape that lacks at most one of the rungs."""
    own = [row for row in rows if row.rate and row.role is Role.KERNEL and not row.emulated]
    cases = grouped(own, lambda row: row.shape).values()
    most = max(map(len, cases), default=0)
    full = [case for case in cases if len(case) >= most - 1]
    rungs = {row.variant: row for row in max(full, key=lambda case: case[0].shape.volume, default=[])}
    below = None
    for row in (rungs[variant] for variant in in_ladder_order(own) if variant in rungs):
        shape = "" if below else f", {row.shape}"
        yield [f"{row.family}/{row.variant}{shape}", rate(row), times(row.speed_over(below))]
        below = row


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

"""What the report knows about clbench's families. A family that is not listed here gets a plain ladder."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from clbench_track.report.devices import Device
from clbench_track.report.measurements import Measurement


class View(StrEnum):
    LADDER = "ladder"
    HEAT_MAP = "heat map"
    MATRIX = "matrix"


@dataclass(frozen=True)
class Family:
    name: str
    summary: str = ""
    view: View = View.LADDER
    ladder: tuple[str, ...] = ()  # variants in order of display; speed-ups are over the first
    counters: Mapping[str, str] = field(default_factory=dict)  # to show beside the bars, with their headings


_KNOWN = (
    Family(
        "Transpose",
        "An out-of-place matrix transpose, in bytes read and written. Its peak is the copy bandwidth.",
        ladder=("naive", "tiled_unpadded", "tiled", "vector", "cpu", "clblast"),
    ),
    Family(
        "Dgemm",
        "Matrix multiplication in double. Its peak is the fp64 FMA rate; for tensor, the tensor cores'.",
        ladder=("naive", "tiled", "register", "cpu", "tensor", "clblast", "clblast_tuned"),
    ),
    Family(
        "LU",
        "LU factorisation in double. Only pivoted pivots, and the e2e variants include upload and download.",
        ladder=(
            "scalar",
            "vector2",
            "vector4",
            "vector8",
            "blocked",
            "pivoted",
            "vector4_e2e",
            "blocked_e2e",
        ),
    ),
    Family(
        "Shuffle", "OpenCL's shuffle built-ins with run-time masks, in GB/s of shuffled data.", View.HEAT_MAP
    ),
    Family(
        "Pipeline",
        "Three uploads, two kernels and two downloads. Its peak is the time that the uploads alone need.",
        ladder=("serial", "out_of_order", "queues", "chunked"),
        counters={"overlap_percent": "overlap", "idle_percent": "idle"},
    ),
    Family("Peak", "The ceilings that each device reached with the simplest possible work.", View.MATRIX),
)

# The vendor's variant that does the same work as one of ours, best match first.
_VENDOR_GEMM = ("cublas", "openblas", "blas")
_VENDOR_PIVOTED = ("cusolver", "lapack")
_VENDOR_UNPIVOTED = ("cusolver_nopivot", "lapack")
VENDOR_TITLES = {
    "cublas": "cuBLAS",
    "openblas": "OpenBLAS",
    "blas": "BLAS",
    "cusolver": "cuSOLVER",
    "cusolver_nopivot": "cuSOLVER",
    "lapack": "LAPACK",
}


def family_named(name: str) -> Family:
    return next((family for family in _KNOWN if family.name == name), Family(name))


def families_of(devices: Iterable[Device]) -> list[Family]:
    """The families that clbench itself ran, the known ones in their order, with Peak last."""
    rows = (row for device in devices if device.is_clbench for row in device.rows.values())
    present = dict.fromkeys(row.parts.family for row in rows if row.parts.variant)
    names = dict.fromkeys([*(family.name for family in _KNOWN if family.name in present), *present])
    return [family_named(name) for name in sorted(names, key=lambda name: name == "Peak")]


def in_ladder_order(family: Family, rows: Iterable[Measurement]) -> list[str]:
    """The variants of `rows`: the known ones, then new ones, then the vendor's."""

    def place(row: Measurement) -> tuple[bool, int]:
        variant = row.parts.variant
        return row.is_vendor, family.ladder.index(variant) if variant in family.ladder else len(family.ladder)

    return list(dict.fromkeys(row.parts.variant for row in sorted(rows, key=place)))


def sibling(device: Device, row: Measurement, *variants: str) -> Measurement | None:
    """The same case in the first of `variants` that measured it."""
    prefix = f"{row.parts.family}/{row.parts.variant}"
    others = (device.rows.get(f"{row.parts.family}/{v}{row.name.removeprefix(prefix)}") for v in variants)
    return next((other for other in others if other and other.time_ns), None)


def vendor_rival(device: Device, row: Measurement) -> Measurement | None:
    """The vendor's result for the same work. Its timings hold no transfers, so e2e variants have none."""
    if row.is_vendor or row.parts.variant.endswith("_e2e"):
        return None
    if row.parts.family == "LU":
        return sibling(
            device, row, *(_VENDOR_PIVOTED if row.parts.variant == "pivoted" else _VENDOR_UNPIVOTED)
        )
    return sibling(device, row, *_VENDOR_GEMM)

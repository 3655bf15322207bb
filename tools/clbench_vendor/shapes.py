"""The problems to time."""

import re
from dataclasses import dataclass, replace
from typing import ClassVar

from clbench_track.base.errors import TrackError
from clbench_track.results.model import Axes, Row

_ELEMENT_BYTES = {"double": 8.0, "float": 4.0, "half": 2.0}
_GEMM_FAMILIES = {"double": "Dgemm", "float": "Sgemm", "half": "Hgemm"}


@dataclass(frozen=True)
class Gemm:
    """C = op(A) op(B), with C of m x n. Halves are summed in floats."""

    is_bandwidth: ClassVar[bool] = False
    m: int
    n: int
    k: int
    layout: str = "row"
    transposes: str = "NN"
    element: str = "double"
    inputs: str = "uniform"

    @property
    def family(self) -> str:
        return _GEMM_FAMILIES[self.element]

    @property
    def flops(self) -> float:
        return 2.0 * self.m * self.n * self.k

    @property
    def bytes(self) -> float:
        return _ELEMENT_BYTES[self.element] * (self.m * self.k + self.k * self.n + self.m * self.n)

    @property
    def axes(self) -> Axes:
        axes: Axes = {"layout": self.layout, "trans": self.transposes, "m": self.m, "n": self.n, "k": self.k}
        return axes if self.inputs == "uniform" else {**axes, "inputs": self.inputs}

    def column_major(self) -> "Gemm":
        """The call that a column-major BLAS makes: a row-major C is the transposed product."""
        if self.layout == "col":
            return self
        return replace(self, m=self.n, n=self.m, layout="col", transposes=self.transposes[::-1])


@dataclass(frozen=True)
class Gemv:
    """y = op(M) x, where M is row-major."""

    family: ClassVar[str] = "Gemv"
    is_bandwidth: ClassVar[bool] = True
    rows: int
    cols: int
    element: str = "float"
    transpose: str = "N"

    @property
    def flops(self) -> float:
        return 2.0 * self.rows * self.cols

    @property
    def bytes(self) -> float:
        return _ELEMENT_BYTES[self.element] * (self.rows * self.cols + self.rows + self.cols)

    @property
    def axes(self) -> Axes:
        return {"type": self.element, "trans": self.transpose, "rows": self.rows, "cols": self.cols}


@dataclass(frozen=True)
class Lu:
    """The factorisation of an n x n matrix."""

    family: ClassVar[str] = "LU"
    is_bandwidth: ClassVar[bool] = False
    element: ClassVar[str] = "double"
    n: int

    @property
    def flops(self) -> float:
        return 2.0 / 3.0 * self.n**3

    @property
    def bytes(self) -> float:
        return 16.0 * self.n**2

    @property
    def axes(self) -> Axes:
        return {"n": self.n}


Shape = Gemm | Gemv | Lu
"""One that `is_bandwidth` is rated in GB/s, and timed from a cold cache."""

_SIZE = r"([1-9][0-9]{0,8})"


def default_shapes(*, gpu: bool) -> list[Shape]:
    """The core that every device runs, and on a GPU the larger sizes."""
    dgemm_sizes = [256, 512, 1024, *([2048, 4096, 8192] if gpu else [])]
    sgemm_sizes = [512, 1024, *([4096, 8192] if gpu else [])]
    gemv_sides = [(4096, 4096), *([(28672, 8192)] if gpu else [])]
    hgemm_sizes = [1024, *([4096, 8192] if gpu else [])]
    lu_sizes = [256, 1024, *([4096, 8192] if gpu else [])]
    return [
        *(Gemm(n, n, n) for n in dgemm_sizes),
        *(Gemm(n, n, n, element="float") for n in sgemm_sizes),
        *(Gemv(*sides, element) for sides in gemv_sides for element in ("float", "half")),
        *(Gemm(n, n, n, element="half") for n in hgemm_sizes),
        *(Lu(n) for n in lu_sizes),
    ]


def shape_of(row: Row) -> Shape | None:
    """None for a family that has no vendor library."""
    if any(size <= 0 for size in row.axes.values() if not isinstance(size, str)):
        return None
    match row.family, row.axes:
        case "Dgemm" | "Sgemm" | "Hgemm", {
            "layout": "row" | "col" as layout,
            "trans": "NN" | "NT" | "TN" | "TT" as transposes,
            "m": int(m),
            "n": int(n),
            "k": int(k),
        } if (inputs := str(row.axes.get("inputs", "uniform"))) in ("uniform", "normal"):
            element = next(name for name, family in _GEMM_FAMILIES.items() if family == row.family)
            return Gemm(m, n, k, layout, transposes, element, inputs)
        case Gemv.family, {
            "type": "float" | "half" as element,
            "trans": "N" | "T" as transpose,
            "rows": int(rows),
            "cols": int(cols),
        }:
            return Gemv(rows, cols, element, transpose)
        case Lu.family, {"n": int(n)}:
            return Lu(n)
    return None


def parse_sizes(text: str) -> list[Shape]:
    """Reads --size, as clbench does."""
    gemms: list[Gemm] = []
    gemvs: list[Gemv] = []
    lus: list[Shape] = []
    for item in text.split(","):
        if not re.fullmatch(rf"{_SIZE}(x{_SIZE}){{0,2}}", item):
            raise TrackError(f"--size: {item!r} is not N, RxC or MxNxK with positive numbers")
        match [int(part) for part in item.split("x")]:
            case [n]:
                gemms.append(Gemm(n, n, n))
                gemvs.append(Gemv(n, n))
                lus.append(Lu(n))
            case [rows, cols]:
                gemvs.append(Gemv(rows, cols))
            case [m, n, k]:
                gemms.append(Gemm(m, n, k))
    shapes: list[Shape] = [replace(gemm, element=element) for element in _GEMM_FAMILIES for gemm in gemms]
    shapes += [
        replace(gemv, element=element, transpose=transpose)
        for gemv in gemvs
        for transpose in "NT"
        for element in ("float", "half")
    ]
    return list(dict.fromkeys([*shapes, *lus]))

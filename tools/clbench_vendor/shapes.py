"""The problems to time."""

import re
from dataclasses import dataclass, replace
from typing import ClassVar

from clbench_track.base.errors import TrackError
from clbench_track.results.model import Axes, Row


@dataclass(frozen=True)
class Gemm:
    """C = op(A) op(B), with C of m x n, in float where it is `single` and otherwise in double."""

    m: int
    n: int
    k: int
    layout: str = "row"
    transposes: str = "NN"
    single: bool = False

    @property
    def family(self) -> str:
        return "Sgemm" if self.single else "Dgemm"

    @property
    def flops(self) -> float:
        return 2.0 * self.m * self.n * self.k

    @property
    def bytes(self) -> float:
        return (4.0 if self.single else 8.0) * (self.m * self.k + self.k * self.n + self.m * self.n)

    @property
    def axes(self) -> Axes:
        return {"layout": self.layout, "trans": self.transposes, "m": self.m, "n": self.n, "k": self.k}

    def column_major(self) -> "Gemm":
        """The call that a column-major BLAS makes: a row-major C is the transposed product."""
        if self.layout == "col":
            return self
        return Gemm(self.n, self.m, self.k, "col", self.transposes[::-1], self.single)


@dataclass(frozen=True)
class Lu:
    """The factorisation of an n x n matrix."""

    family: ClassVar[str] = "LU"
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


Shape = Gemm | Lu

_SIZE = r"([1-9][0-9]{0,8})"


def default_shapes(*, gpu: bool) -> list[Shape]:
    """The core that every device runs, and on a GPU the larger sizes."""
    dgemm_sizes = [256, 512, 1024, *([2048, 4096, 8192] if gpu else [])]
    sgemm_sizes = [512, 1024, *([4096, 8192] if gpu else [])]
    lu_sizes = [256, 1024, *([4096, 8192] if gpu else [])]
    return [
        *(Gemm(n, n, n) for n in dgemm_sizes),
        *(Gemm(n, n, n, single=True) for n in sgemm_sizes),
        *(Lu(n) for n in lu_sizes),
    ]


def shape_of(row: Row) -> Shape | None:
    """None for a family that has no vendor library."""
    if any(size <= 0 for size in row.axes.values() if not isinstance(size, str)):
        return None
    match row.family, row.axes:
        case "Dgemm" | "Sgemm", {
            "layout": "row" | "col" as layout,
            "trans": "NN" | "NT" | "TN" | "TT" as transposes,
            "m": int(m),
            "n": int(n),
            "k": int(k),
        }:
            return Gemm(m, n, k, layout, transposes, single=row.family == "Sgemm")
        case Lu.family, {"n": int(n)}:
            return Lu(n)
    return None


def parse_sizes(text: str) -> list[Shape]:
    """Reads --size. RxC is a transpose's shape: accepted, so that one list serves both tools."""
    gemms: list[Gemm] = []
    lus: list[Shape] = []
    for item in text.split(","):
        if not re.fullmatch(rf"{_SIZE}(x{_SIZE}){{0,2}}", item):
            raise TrackError(f"--size: {item!r} is not N, RxC or MxNxK with positive numbers")
        match [int(part) for part in item.split("x")]:
            case [n]:
                gemms.append(Gemm(n, n, n))
                lus.append(Lu(n))
            case [m, n, k]:
                gemms.append(Gemm(m, n, k))
    return list(dict.fromkeys([*gemms, *(replace(gemm, single=True) for gemm in gemms), *lus]))

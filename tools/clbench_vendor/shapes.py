"""The problems to time, and their spelling in benchmark names."""

import re
from dataclasses import dataclass

from clbench_track.errors import TrackError


@dataclass(frozen=True)
class Gemm:
    """C = op(A) op(B), with C of m x n."""

    m: int
    n: int
    k: int
    layout: str = "row"
    transposes: str = "NN"

    @property
    def flops(self) -> float:
        return 2.0 * self.m * self.n * self.k

    def name(self, variant: str) -> str:
        shape = f"{self.layout}/{self.transposes}/m:{self.m}/n:{self.n}/k:{self.k}"
        return f"Dgemm/{variant}/{shape}/manual_time"

    def column_major(self) -> "Gemm":
        """The call that a column-major BLAS makes: a row-major C is the transposed product."""
        if self.layout == "col":
            return self
        return Gemm(self.n, self.m, self.k, "col", self.transposes[::-1])


@dataclass(frozen=True)
class Lu:
    """The factorisation of an n x n matrix."""

    n: int

    @property
    def flops(self) -> float:
        return 2.0 / 3.0 * self.n**3

    def name(self, variant: str) -> str:
        return f"LU/{variant}/n:{self.n}/manual_time"


Shape = Gemm | Lu

_SIZE = r"([1-9][0-9]{0,8})"
_GEMM_NAME = re.compile(rf"Dgemm/[^/]+/(row|col)/([NT][NT])/m:{_SIZE}/n:{_SIZE}/k:{_SIZE}(/|$)")
_LU_NAME = re.compile(rf"LU/[^/]+/n:{_SIZE}(/|$)")


def default_shapes(*, gpu: bool) -> list[Shape]:
    """The core that every device runs, and on a GPU the larger sizes."""
    gemm_sizes = [256, 512, 1024, *([2048, 4096, 8192] if gpu else [])]
    lu_sizes = [256, 1024, *([4096, 8192] if gpu else [])]
    return [*(Gemm(n, n, n) for n in gemm_sizes), *(Lu(n) for n in lu_sizes)]


def shape_of_name(name: str) -> Shape | None:
    """The shape of a clbench row, or None for a family that has no vendor library."""
    if gemm := _GEMM_NAME.match(name):
        return Gemm(int(gemm[3]), int(gemm[4]), int(gemm[5]), gemm[1], gemm[2])
    if lu := _LU_NAME.match(name):
        return Lu(int(lu[1]))
    return None


def parse_sizes(text: str) -> list[Shape]:
    """Reads --size. RxC is a transpose's shape: accepted, so that one list serves both tools."""
    gemms: list[Shape] = []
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
    return list(dict.fromkeys(gemms + lus))

"""What a library has to provide in order to be timed. All matrices are column-major."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from clbench_vendor.shapes import Gemm

Matrix = NDArray[np.floating[Any]]
Pivots = NDArray[np.int32]
"""Row i was exchanged with row pivots[i], counting from zero."""
Factors = tuple[Matrix, Pivots | None]

Output_co = TypeVar("Output_co", covariant=True)


@dataclass(frozen=True)
class Job(Generic[Output_co]):
    """One library call, with everything that it needs already allocated."""

    run: Callable[[], object]
    fetch: Callable[[], Output_co]
    restore: Callable[[], object] = lambda: None


class Backend(Protocol):
    """A BLAS and LAPACK on one device, with that device's clock."""

    device: str
    device_type: str
    blas_variant: str
    has_halves: bool
    lu_variants: Mapping[str, bool]
    """Each LU variant's name, and whether it pivots."""
    context: dict[str, str]

    def gemm(self, shape: Gemm, a: Matrix, b: Matrix) -> Job[Matrix]: ...

    def gemv(self, a: Matrix, x: Matrix, *, transposed: bool) -> Job[Matrix]:
        """`x` and the result are matrices of one column."""

    def lu(self, a: Matrix, *, pivot: bool) -> Job[Factors]: ...

    def flush(self) -> None:
        """Reads enough memory to evict all else from the caches, as clbench does before a cold run."""

    def finish(self) -> None:
        """Waits until the device is idle."""

    def time_ns(self, run: Callable[[], object], delay_ns: float) -> float:
        """The device's time for `run`, queued behind a delay that hides the host's gaps."""

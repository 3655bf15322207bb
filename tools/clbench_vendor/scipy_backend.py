"""The host's BLAS and LAPACK through SciPy."""

import ctypes
import os
import platform
import re
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
import scipy
from scipy.linalg import blas, lapack

from clbench_vendor.backend import Factors, Job, Matrix
from clbench_vendor.errors import WrongResultError
from clbench_vendor.shapes import Gemm

_BLAS_SETTINGS = ("OPENBLAS_CORETYPE", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS")
_LEAST_FLUSH_BYTES = 128 * 2**20
_BALLAST_ROWS = 4096


def _processor_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    model = re.search(r"^model name\s*:\s*(.+)$", text, re.MULTILINE)
    return model[1] if model else platform.processor() or platform.machine()


def _last_level_cache_bytes() -> int:
    """A large CPU has one such cache for every few cores."""
    kibibytes = {
        (cache / "shared_cpu_list").read_text(): int(size.read_text().strip().removesuffix("K"))
        for cache in Path("/sys/devices/system/cpu").glob("cpu*/cache/index3")
        if (size := cache / "size").exists()
    }
    return 1024 * sum(kibibytes.values())


def _identify_openblas() -> dict[str, str]:
    """Asks the library behind SciPy's wrappers, which need not be the one they were built with."""
    wrappers = ctypes.CDLL(blas._fblas.__file__)
    for prefix in ("openblas", "scipy_openblas"):
        if hasattr(wrappers, f"{prefix}_get_config"):
            config = wrappers[f"{prefix}_get_config"]
            core = wrappers[f"{prefix}_get_corename"]
            config.restype = core.restype = ctypes.c_char_p
            return {
                "blas": config().decode(),
                "blas.core": core().decode(),
                "blas.threads": str(wrappers[f"{prefix}_get_num_threads"]()),
            }
    return {}


class ScipyBackend:
    """The CPU. GEMM rows are named `openblas` only where OpenBLAS is what runs."""

    device_type = "cpu"
    has_halves = False
    lu_variants: Mapping[str, bool] = {"lapack": True}

    def __init__(self) -> None:
        openblas = _identify_openblas()
        self.device = _processor_name()
        self.blas_variant = "openblas" if openblas else "blas"
        self.context = {
            "platform": "host",
            "version.scipy": str(scipy.__version__),
            **(openblas or {"blas": "not OpenBLAS"}),
            **{f"env.{name}": os.environ[name] for name in _BLAS_SETTINGS if name in os.environ},
        }

    def gemm(self, shape: Gemm, a: Matrix, b: Matrix) -> Job[Matrix]:
        c = np.full((shape.m, shape.n), np.nan, a.dtype, order="F")
        trans_a, trans_b = (letter == "T" for letter in shape.transposes)
        gemm = blas.sgemm if shape.element == "float" else blas.dgemm
        return Job(lambda: gemm(1.0, a, b, 0.0, c, trans_a, trans_b, overwrite_c=True), lambda: c)

    def gemv(self, a: Matrix, x: Matrix, *, transposed: bool) -> Job[Matrix]:
        y = np.zeros(a.shape[transposed], a.dtype)
        vector = x[:, 0]
        return Job(
            lambda: blas.sgemv(1.0, a, vector, 0.0, y, trans=transposed, overwrite_y=True), lambda: y[:, None]
        )

    def lu(self, a: Matrix, *, pivot: bool) -> Job[Factors]:
        if not pivot:
            raise ValueError("LAPACK has no factorisation without pivoting")
        factors = np.empty_like(a, order="F")
        pivots = np.zeros(a.shape[0], dtype=np.int32)

        def run() -> None:
            _, pivots[:], status = lapack.dgetrf(factors, overwrite_a=True)
            if status:
                raise WrongResultError(f"dgetrf reported info = {status}")

        return Job(run, lambda: (factors, pivots), restore=lambda: np.copyto(factors, a))

    @cached_property
    def _ballast(self) -> Matrix:
        floats = max(_LEAST_FLUSH_BYTES, 2 * _last_level_cache_bytes()) // 4
        return np.ones((_BALLAST_ROWS, floats // _BALLAST_ROWS), np.float32, order="F")

    def flush(self) -> None:
        """The library does the reading, so that it reaches the caches of all its threads."""
        blas.sgemv(1.0, self._ballast, self._ballast[:, 0], trans=True)

    def finish(self) -> None:
        """Host calls have finished when they return."""

    def time_ns(self, run: Callable[[], object], delay_ns: float) -> float:
        start = time.perf_counter_ns()
        run()
        return time.perf_counter_ns() - start

"""cuBLAS and cuSOLVER through CuPy's thin bindings, so that only the library call is timed."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import cupy
import numpy as np
from cupy_backends.cuda.libs import cublas

from clbench_vendor.backend import Factors, Job, Matrix
from clbench_vendor.cuda import DELAY_CYCLES_PER_NS, FLUSH_FLOATS, CudaLibraries
from clbench_vendor.errors import WrongResultError
from clbench_vendor.shapes import Gemm

_DELAY_SOURCE = """
extern "C" __global__ void delay(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {}
}
"""
# Values from cuBLAS's headers, for which CuPy has no names.
_REAL_16F, _COMPUTE_32F, _DEFAULT_ALGORITHM = 2, 68, -1
_DISALLOW_REDUCED_PRECISION_REDUCTION = 16


class CupyBackend(CudaLibraries):
    """The first visible CUDA device."""

    def __init__(self) -> None:
        self._device = cupy.cuda.Device(0)
        self._device.use()
        self._delay = cupy.RawKernel(_DELAY_SOURCE, "delay")
        self._cublas = self._device.cublas_handle
        # No TF32, which drops 13 bits of a float, and no partial sums in halves.
        cublas.setMathMode(self._cublas, cublas.CUBLAS_DEFAULT_MATH | _DISALLOW_REDUCED_PRECISION_REDUCTION)
        name = cupy.cuda.runtime.getDeviceProperties(0)["name"]
        self.device: str = name.decode() if isinstance(name, bytes) else name
        self.context = {
            "platform": "NVIDIA CUDA",
            "version.cupy": str(cupy.__version__),
            "version.cuda": str(cupy.cuda.runtime.runtimeGetVersion()),
            "version.cublas": str(cublas.getVersion(self._cublas)),
        }

    def gemm(self, shape: Gemm, a: Matrix, b: Matrix) -> Job[Matrix]:
        device_a, device_b = cupy.asarray(a, order="F"), cupy.asarray(b, order="F")
        device_c = cupy.empty((shape.m, shape.n), dtype=a.dtype, order="F")
        device_c.fill(np.nan)
        operation = {"N": cublas.CUBLAS_OP_N, "T": cublas.CUBLAS_OP_T}
        op_a, op_b = (operation[letter] for letter in shape.transposes)
        real = np.promote_types(a.dtype, np.float32)
        alpha, beta = np.ones(1, real), np.zeros(1, real)
        gemm = {"double": cublas.dgemm, "float": cublas.sgemm, "half": cublas.gemmEx}[shape.element]
        kind, method = (
            ((_REAL_16F,), (_COMPUTE_32F, _DEFAULT_ALGORITHM)) if shape.element == "half" else ((), ())
        )

        def run() -> None:
            gemm(
                *(self._cublas, op_a, op_b, shape.m, shape.n, shape.k, alpha.ctypes.data),
                *(device_a.data.ptr, *kind, a.shape[0], device_b.data.ptr, *kind, b.shape[0]),
                *(beta.ctypes.data, device_c.data.ptr, *kind, shape.m, *method),
            )

        return Job(run, fetch=lambda: device_c.get(order="F"))

    def gemv(self, a: Matrix, x: Matrix, *, transposed: bool) -> Job[Matrix]:
        m = a.shape[transposed]
        if a.dtype == np.float16:  # cuBLAS has no gemv for halves
            return self.gemm(Gemm(m, 1, len(x), "col", "TN" if transposed else "NN", "half"), a, x)
        device_a, device_x = cupy.asarray(a, order="F"), cupy.asarray(x, order="F")
        device_y = cupy.zeros((m, 1), dtype=a.dtype)
        alpha, beta = np.ones(1, a.dtype), np.zeros(1, a.dtype)
        operation = cublas.CUBLAS_OP_T if transposed else cublas.CUBLAS_OP_N

        def run() -> None:
            cublas.sgemv(
                *(self._cublas, operation, *a.shape, alpha.ctypes.data, device_a.data.ptr, a.shape[0]),
                *(device_x.data.ptr, 1, beta.ctypes.data, device_y.data.ptr, 1),
            )

        return Job(run, fetch=lambda: device_y.get(order="F"))

    def lu(self, a: Matrix, *, pivot: bool) -> Job[Factors]:
        # Imported late, so that a missing cuSOLVER costs only its own rows.
        from cupy_backends.cuda.libs import cusolver

        n = a.shape[0]
        handle = self._device.cusolver_handle
        original = cupy.asarray(a, order="F")
        factors = cupy.empty((n, n), dtype=np.float64, order="F")
        length = cusolver.dgetrf_bufferSize(handle, n, n, factors.data.ptr, n)
        workspace = cupy.empty(max(length, 1), dtype=np.float64)
        pivots = cupy.zeros(n, dtype=np.int32)
        info = cupy.zeros(1, dtype=np.int32)

        def run() -> None:
            # cuSOLVER skips pivoting when the pivots' pointer is null.
            outputs = (pivots.data.ptr if pivot else 0, info.data.ptr)
            cusolver.dgetrf(handle, n, n, factors.data.ptr, n, workspace.data.ptr, *outputs)

        def fetch() -> Factors:
            if status := int(info.get()[0]):
                raise WrongResultError(f"getrf reported info = {status}")
            return factors.get(order="F"), pivots.get() - 1 if pivot else None

        return Job(run, fetch, restore=lambda: cupy.copyto(factors, original))

    @cached_property
    def _ballast(self) -> Any:
        return cupy.arange(FLUSH_FLOATS, dtype=np.float32)

    def flush(self) -> None:
        self._ballast.sum()

    def finish(self) -> None:
        self._device.synchronize()

    def time_ns(self, run: Callable[[], object], delay_ns: float) -> float:
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        self._delay((1,), (1,), (np.int64(delay_ns * DELAY_CYCLES_PER_NS),))
        start.record()
        run()
        end.record()
        end.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, end)) * 1e6

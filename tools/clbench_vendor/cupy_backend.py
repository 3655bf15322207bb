"""cuBLAS and cuSOLVER through CuPy's thin bindings, so that only the library call is timed."""

from collections.abc import Callable

import cupy
import numpy as np
from cupy_backends.cuda.libs import cublas

from clbench_vendor.backend import Factors, Job, Matrix
from clbench_vendor.cuda import DELAY_CYCLES_PER_NS, CudaLibraries
from clbench_vendor.errors import WrongResultError
from clbench_vendor.shapes import Gemm

_DELAY_SOURCE = """
extern "C" __global__ void delay(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {}
}
"""


class CupyBackend(CudaLibraries):
    """The first visible CUDA device."""

    def __init__(self) -> None:
        self._device = cupy.cuda.Device(0)
        self._device.use()
        self._delay = cupy.RawKernel(_DELAY_SOURCE, "delay")
        self._cublas = self._device.cublas_handle
        cublas.setMathMode(
            self._cublas, cublas.CUBLAS_DEFAULT_MATH
        )  # no TF32, which drops 13 bits of a float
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
        alpha, beta = np.ones(1, a.dtype), np.zeros(1, a.dtype)
        gemm = cublas.sgemm if shape.single else cublas.dgemm

        def run() -> None:
            gemm(
                *(self._cublas, op_a, op_b, shape.m, shape.n, shape.k, alpha.ctypes.data),
                *(device_a.data.ptr, a.shape[0], device_b.data.ptr, b.shape[0]),
                *(beta.ctypes.data, device_c.data.ptr, shape.m),
            )

        return Job(run, fetch=lambda: device_c.get(order="F"))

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

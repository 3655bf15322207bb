"""cuBLAS and cuSOLVER through PyTorch, whose caching allocator keeps the workspace."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import torch

from clbench_vendor.backend import Factors, Job, Matrix
from clbench_vendor.cuda import DELAY_CYCLES_PER_NS, FLUSH_FLOATS, CudaLibraries
from clbench_vendor.errors import WrongResultError
from clbench_vendor.shapes import Gemm


def _upload(matrix: Matrix) -> Any:
    return torch.from_numpy(matrix.T).cuda().T


def _download(tensor: Any) -> Matrix:
    return np.asarray(tensor.T.cpu().numpy()).T


class TorchBackend(CudaLibraries):
    """The first visible CUDA device."""

    # Without pivoting, PyTorch adds a pass of its own over the factors, which would count against cuSOLVER.
    lu_variants: Mapping[str, bool] = {"cusolver": True}

    def __init__(self) -> None:
        if not (torch.version.cuda and torch.cuda.is_available()):
            raise RuntimeError("PyTorch sees no CUDA device")
        # Left to itself, PyTorch may hand a factorisation to MAGMA.
        torch.backends.cuda.preferred_linalg_library("cusolver")
        torch.backends.cuda.matmul.allow_tf32 = False  # TF32 drops 13 bits of a float
        torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
        self.device: str = torch.cuda.get_device_name(0)
        self.context = {
            "platform": "NVIDIA CUDA",
            "version.torch": str(torch.__version__),
            "version.cuda": str(torch.version.cuda),
        }

    def gemm(self, shape: Gemm, a: Matrix, b: Matrix) -> Job[Matrix]:
        op_a = _upload(a).T if shape.transposes[0] == "T" else _upload(a)
        op_b = _upload(b).T if shape.transposes[1] == "T" else _upload(b)
        c = torch.full((shape.n, shape.m), np.nan, dtype=op_a.dtype, device="cuda").T
        return Job(lambda: torch.mm(op_a, op_b, out=c), fetch=lambda: _download(c))

    def gemv(self, a: Matrix, x: Matrix, *, transposed: bool) -> Job[Matrix]:
        op_a, vector = _upload(a).T if transposed else _upload(a), _upload(x)[:, 0]
        y = torch.full((op_a.shape[0], 1), np.nan, dtype=op_a.dtype, device="cuda")
        column = y[:, 0]
        return Job(lambda: torch.mv(op_a, vector, out=column), fetch=lambda: _download(y))

    def lu(self, a: Matrix, *, pivot: bool) -> Job[Factors]:
        original, factors = _upload(a), _upload(a)
        pivots = torch.zeros((a.shape[0],), dtype=torch.int32, device="cuda")
        info = torch.zeros((), dtype=torch.int32, device="cuda")

        def run() -> None:
            # With the input as its own output, PyTorch factorises in place and copies nothing.
            torch.linalg.lu_factor_ex(factors, pivot=pivot, out=(factors, pivots, info))

        def fetch() -> Factors:
            if status := int(info.item()):
                raise WrongResultError(f"getrf reported info = {status}")
            return _download(factors), pivots.cpu().numpy() - 1 if pivot else None

        return Job(run, fetch, restore=lambda: factors.copy_(original))

    @cached_property
    def _ballast(self) -> Any:
        return torch.arange(FLUSH_FLOATS, dtype=torch.float32, device="cuda")

    def flush(self) -> None:
        self._ballast.sum()

    def finish(self) -> None:
        torch.cuda.synchronize()

    def time_ns(self, run: Callable[[], object], delay_ns: float) -> float:
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        torch.cuda._sleep(int(delay_ns * DELAY_CYCLES_PER_NS))
        start.record()
        run()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) * 1e6

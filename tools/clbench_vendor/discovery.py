"""Finds a backend that works on this machine. Each package is imported only when it is tried."""

import sys
from collections.abc import Callable

from clbench_track.base.errors import TrackError
from clbench_vendor.backend import Backend
from clbench_vendor.problems import prepare_gemm
from clbench_vendor.shapes import Gemm


def _cupy() -> Backend:
    from clbench_vendor.cupy_backend import CupyBackend

    return CupyBackend()


def _torch() -> Backend:
    from clbench_vendor.torch_backend import TorchBackend

    return TorchBackend()


def _scipy() -> Backend:
    from clbench_vendor.scipy_backend import ScipyBackend

    return ScipyBackend()


BACKENDS: dict[str, tuple[str, Callable[[], Backend]]] = {
    "cupy": ("gpu", _cupy),
    "torch": ("gpu", _torch),
    "scipy": ("cpu", _scipy),
}


def open_backend(device_type: str | None, package: str | None) -> Backend:
    """The first backend of the wanted kind that can time a small product."""
    refusals = []
    for name, (kind, create) in BACKENDS.items():
        if device_type not in (None, kind) or package not in (None, name):
            continue
        try:
            backend = create()
            backend.time_ns(prepare_gemm(backend, Gemm(8, 8, 8)).job.run, delay_ns=0)
        except Exception as error:  # the packages share no base class for their failures
            refusals.append(f"{name}: {error}")
            continue
        for refusal in refusals:
            print(f"vendor: not using {refusal}", file=sys.stderr)
        print(f"vendor: timing {backend.device} through {name}", file=sys.stderr)
        return backend
    if not refusals:
        raise TrackError(f"--backend={package} does not run on a {device_type}")
    raise TrackError("no usable library (" + "; ".join(refusals) + ")")

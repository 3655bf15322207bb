"""What cuBLAS and cuSOLVER have in common, whichever package calls them."""

from collections.abc import Mapping

# A delay spins on the multiprocessor's clock, of about 2 GHz. Its exact length does not matter.
DELAY_CYCLES_PER_NS = 2
FLUSH_FLOATS = 2**27  # 512 MiB


class CudaLibraries:
    """The variant names of NVIDIA's libraries."""

    device_type = "gpu"
    blas_variant = "cublas"
    has_halves = True
    lu_variants: Mapping[str, bool] = {"cusolver": True, "cusolver_nopivot": False}

"""Pairs each library call with its seeded random input and the check of its output."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from clbench_vendor.backend import Backend, Job, Matrix
from clbench_vendor.checks import check_factors, check_low_rank_product, check_product, check_vector_product
from clbench_vendor.shapes import Gemm, Gemv, Lu, Shape

_RANK = 4
_COLUMNS_AT_ONCE = 256
_TYPES = {"double": np.float64, "float": np.float32, "half": np.float16}


@dataclass(frozen=True)
class Problem:
    """A job that is ready to run, and the check of what its last run left."""

    job: Job[object]
    verify: Callable[[], None]


@dataclass(frozen=True)
class Case:
    """One row of the result. Nothing is allocated until `prepare` is called."""

    shape: Shape
    variant: str
    prepare: Callable[[], Problem]

    @property
    def name(self) -> str:
        axes = (
            value if isinstance(value, str) else f"{key}:{value}" for key, value in self.shape.axes.items()
        )
        return "/".join((self.shape.family, self.variant, *axes, "manual_time"))


def _random_matrix(
    rows: int, columns: int, seed: int, element: str = "double", inputs: str = "uniform"
) -> Matrix:
    """Column-major. Threads draw the columns, since the largest matrices take gigabytes."""
    matrix = np.empty((columns, rows), _TYPES[element])

    def draw(first: int) -> None:
        part = matrix[first : first + _COLUMNS_AT_ONCE]
        random = np.random.default_rng((seed, first))
        part[:] = (
            random.normal(size=part.shape) if inputs == "normal" else random.uniform(-1.0, 1.0, part.shape)
        )

    with ThreadPoolExecutor() as pool:
        list(pool.map(draw, range(0, columns, _COLUMNS_AT_ONCE)))
    return matrix.T


def _low_rank_factors(shape: Gemm) -> tuple[Matrix, Matrix]:
    """For halves they have 4 and 5 bits, so that a half holds each element of their product exactly."""
    u, v = _random_matrix(shape.m, _RANK, seed=4), _random_matrix(_RANK, shape.k, seed=5)
    if shape.element != "half":
        return u, v
    return (np.floor(8 * u) + 0.5) / 8, (np.floor(16 * v) + 0.5) / 16


def prepare_gemm(backend: Backend, shape: Gemm) -> Problem:
    """A product of random matrices. Unless they hold doubles, the first has a low rank, as in clbench."""
    call = shape.column_major()
    trans_a, trans_b = (letter == "T" for letter in call.transposes)
    draw = partial(_random_matrix, element=call.element, inputs=call.inputs)
    b = draw(*((call.n, call.k) if trans_b else (call.k, call.n)), seed=2)
    if call.element == "double":
        a = draw(*((call.k, call.m) if trans_a else (call.m, call.k)), seed=1)
        check = partial(check_product, a.T if trans_a else a)
    else:
        u, v = _low_rank_factors(call)
        a = (u @ v if trans_a else v.T @ u.T).astype(b.dtype).T
        check = partial(check_low_rank_product, u, v)
    job = backend.gemm(call, a, b)
    return Problem(job, lambda: check(b.T if trans_b else b, job.fetch()))


def prepare_gemv(backend: Backend, shape: Gemv) -> Problem:
    """To a column-major library, the row-major matrix is its own transpose."""
    a = _random_matrix(shape.cols, shape.rows, seed=6, element=shape.element)
    transposed = shape.transpose == "N"
    op_a = a.T if transposed else a
    x = _random_matrix(op_a.shape[1], 1, seed=7, element=shape.element)
    job = backend.gemv(a, x, transposed=transposed)
    return Problem(job, lambda: check_vector_product(op_a, x, job.fetch()))


def prepare_lu(backend: Backend, shape: Lu, *, pivot: bool) -> Problem:
    """A random matrix, diagonally dominant where the factorisation does not pivot."""
    a = _random_matrix(shape.n, shape.n, seed=3)
    if not pivot:
        a[np.diag_indices(shape.n)] += shape.n + 1
    job = backend.lu(a, pivot=pivot)
    return Problem(job, lambda: check_factors(a, *job.fetch()))


def cases_of(backend: Backend, shape: Shape) -> list[Case]:
    """Every variant that the backend has for a shape."""
    if shape.element == "half" and not backend.has_halves:
        return []
    if isinstance(shape, Gemm):
        return [Case(shape, backend.blas_variant, partial(prepare_gemm, backend, shape))]
    if isinstance(shape, Gemv):
        return [Case(shape, backend.blas_variant, partial(prepare_gemv, backend, shape))]
    return [
        Case(shape, variant, partial(prepare_lu, backend, shape, pivot=pivot))
        for variant, pivot in backend.lu_variants.items()
    ]

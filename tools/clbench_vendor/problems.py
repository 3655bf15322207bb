"""Pairs each library call with its seeded random input and the check of its output."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from clbench_vendor.backend import Backend, Job, Matrix
from clbench_vendor.checks import check_factors, check_low_rank_product, check_product
from clbench_vendor.shapes import Gemm, Lu, Shape

_RANK = 4
_COLUMNS_AT_ONCE = 256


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


def _random_matrix(rows: int, columns: int, seed: int) -> Matrix:
    """Column-major. Threads draw the columns, since the largest matrices take gigabytes."""
    matrix = np.empty((columns, rows))

    def draw(first: int) -> None:
        part = matrix[first : first + _COLUMNS_AT_ONCE]
        part[:] = np.random.default_rng((seed, first)).uniform(-1.0, 1.0, part.shape)

    with ThreadPoolExecutor() as pool:
        list(pool.map(draw, range(0, columns, _COLUMNS_AT_ONCE)))
    return matrix.T


def prepare_gemm(backend: Backend, shape: Gemm) -> Problem:
    """A product of two random matrices. In float the first has a low rank, as clbench's has."""
    call = shape.column_major()
    trans_a, trans_b = (letter == "T" for letter in call.transposes)
    b = _random_matrix(*((call.n, call.k) if trans_b else (call.k, call.n)), seed=2)
    if call.single:
        u, v = _random_matrix(call.m, _RANK, seed=4), _random_matrix(_RANK, call.k, seed=5)
        a = (u @ v if trans_a else v.T @ u.T).astype(np.float32).T
        b = b.astype(np.float32)
        check = partial(check_low_rank_product, u, v)
    else:
        a = _random_matrix(*((call.k, call.m) if trans_a else (call.m, call.k)), seed=1)
        check = partial(check_product, a.T if trans_a else a)
    job = backend.gemm(call, a, b)
    return Problem(job, lambda: check(b.T if trans_b else b, job.fetch()))


def prepare_lu(backend: Backend, shape: Lu, *, pivot: bool) -> Problem:
    """A random matrix, diagonally dominant where the factorisation does not pivot."""
    a = _random_matrix(shape.n, shape.n, seed=3)
    if not pivot:
        a[np.diag_indices(shape.n)] += shape.n + 1
    job = backend.lu(a, pivot=pivot)
    return Problem(job, lambda: check_factors(a, *job.fetch()))


def cases_of(backend: Backend, shape: Shape) -> list[Case]:
    """Every variant that the backend has for a shape."""
    if isinstance(shape, Gemm):
        return [Case(shape, backend.gemm_variant, partial(prepare_gemm, backend, shape))]
    return [
        Case(shape, variant, partial(prepare_lu, backend, shape, pivot=pivot))
        for variant, pivot in backend.lu_variants.items()
    ]

"""Checks of a product and of a factorisation in O(n^2)."""

import math

import numpy as np

from clbench_vendor.backend import Matrix, Pivots
from clbench_vendor.errors import WrongResultError

_EPSILON = float(np.finfo(np.float64).eps)
_FLOAT_EPSILON = float(np.finfo(np.float32).eps)
_TINY = float(np.finfo(np.float32).tiny)
_RESIDUAL_LIMIT = 16  # LINPACK's bound on a scaled residual
_PANEL = 256


def _probe(length: int) -> Matrix:
    """No element is near zero, so that no column's error can hide."""
    random = np.random.default_rng(length)
    return np.copysign(random.uniform(0.5, 1.0, length), random.uniform(-1.0, 1.0, length))


def _require_small(difference: Matrix, limit: float, what: str) -> None:
    worst = float(np.max(np.abs(difference)))
    if not worst <= limit:  # written so that NaN fails
        raise WrongResultError(f"wrong result: {what} is {worst:.3g}, above {limit:.3g}")


def check_product(op_a: Matrix, op_b: Matrix, c: Matrix) -> None:
    """Requires c = op_a op_b, for operands whose elements are about 1 in size."""
    k, n = op_b.shape
    x = _probe(n)
    limit = 4 * _EPSILON * (k + n) * math.sqrt(k * n)
    _require_small(c @ x - op_a @ (op_b @ x), limit, "the residual of C - A B")


def _require_rounded(actual: Matrix, exact: Matrix, squares: Matrix, depth: int) -> None:
    """Holds each sum of `depth` terms, with those squares, to the tolerance that clbench's own rows have."""
    allowance = 4 * _FLOAT_EPSILON * math.sqrt(depth + 2)
    limit = allowance * np.sqrt(squares)
    if actual.dtype == np.float16:  # matrix units round toward zero after every 16 terms
        limit += 2 * _FLOAT_EPSILON * depth / 16 * np.sqrt(squares) + 2.0**-11 * np.abs(exact) + 2.0**-25
    _require_small((actual - exact) / np.maximum(limit, _TINY), 1, "an element's error over its tolerance")


def check_low_rank_product(u: Matrix, v: Matrix, op_b: Matrix, c: Matrix) -> None:
    """Requires c = (u v) op_b in floats or halves, where u has few columns."""
    for first in range(0, c.shape[1], _PANEL):
        b = op_b[:, first : first + _PANEL].astype(np.float64)
        _require_rounded(c[:, first : first + _PANEL], u @ (v @ b), u**2 @ (v**2 @ b**2), len(b))


def check_vector_product(op_a: Matrix, x: Matrix, y: Matrix) -> None:
    """Requires y = op_a x in floats or halves."""
    wide = x.astype(np.float64)
    for first in range(0, len(y), _PANEL):
        a = op_a[first : first + _PANEL].astype(np.float64)
        _require_rounded(y[first : first + _PANEL], a @ wide, a**2 @ wide**2, len(x))


def check_factors(a: Matrix, factors: Matrix, pivots: Pivots | None) -> None:
    """Requires P a = L U. It walks panels of columns, to avoid copying the triangles out."""
    n = a.shape[0]
    x = _probe(n)
    panels = [slice(first, first + _PANEL) for first in range(0, n, _PANEL)]
    ux = np.zeros(n)
    for panel in panels:
        ux[: panel.start] += factors[: panel.start, panel] @ x[panel]
        ux[panel] += np.triu(factors[panel, panel]) @ x[panel]
    lux, row_sums = ux.copy(), np.zeros(n)
    for panel in panels:
        lux[panel] += np.tril(factors[panel, panel], -1) @ ux[panel]
        lux[panel.stop :] += factors[panel.stop :, panel] @ ux[panel]
        row_sums += np.abs(a[:, panel]).sum(axis=1)

    pax = a @ x
    for row, other in enumerate([] if pivots is None else pivots.tolist()):
        if not row <= other < n:
            raise WrongResultError(f"wrong result: row {row} has the pivot {other}")
        pax[row], pax[other] = pax[other], pax[row]
    limit = _RESIDUAL_LIMIT * _EPSILON * n * float(row_sums.max())
    _require_small(pax - lux, limit, "the residual of P A - L U")

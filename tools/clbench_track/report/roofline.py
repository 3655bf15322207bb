"""Places kernels on a roofline, by the least memory traffic that their problem allows."""

import math
from typing import NamedTuple

from clbench_track.report.measurements import Measurement


class Placement(NamedTuple):
    intensity: float  # operations for each byte; infinite for work that stays in registers
    rate: float  # 10^9 operations a second


def place(row: Measurement) -> Placement | None:
    """Kernels with no arithmetic count one operation for each element that they move."""
    if row.rate and row.parts.family == "Shuffle" and row.parts.element_bytes:
        return Placement(math.inf, row.rate.value / row.parts.element_bytes)
    intensity = _intensity(row) if row.rate and all(size for _, size in row.parts.sizes) else None
    if not row.rate or not intensity:
        return None
    return Placement(intensity, row.rate.value * (intensity if row.rate.unit == "GB/s" else 1))


def _intensity(row: Measurement) -> float | None:
    match row.parts.family, dict(row.parts.sizes):
        case "Dgemm", {"m": m, "n": n, "k": k}:
            return 2 * m * n * k / (8 * (m * k + k * n + m * n))
        case "LU", {"n": n}:
            return (2 / 3 * n**3) / (2 * 8 * n**2)
        case "Transpose", _ if element := row.parts.element_bytes:
            return 1 / (2 * element)
        case "Pipeline", _:
            return 2 / (5 * 4)  # two additions for three floats up and two down
    return None

"""Notices when a benchmark's two sides do different amounts of work, so that their times do not compare."""

import math
import statistics
from collections.abc import Callable, Sequence

from clbench_track.results.model import RATES, Row

_ROUNDING = 1e-6
_INFERRED_TOLERANCE = 0.02
_CLEAR = math.log(1.1)  # a difference that rounding, or a rate over another clock, is unlikely to explain


def work_ratio(base: Sequence[Row], new: Sequence[Row], same_code: bool) -> float:
    """How many times as much work one run of NEW does. The rows are those with a time above zero."""
    if not base[0].headline or not new[0].headline or _is_one_job(base, new):
        return 1.0
    # Work that the files do not state comes from rate × time, which must not excuse a time without cause.
    # The same code does the same work, and rates that agree to the last digit were not measured.
    may_infer = not same_code and {row.rate for row in base} != {row.rate for row in new}
    inferred = base[0].work_inferred or new[0].work_inferred
    # The same measure on both sides, even if one has changed its main rate.
    for measure in dict.fromkeys(RATES[rows[0].headline][2] for rows in (base, new)):
        old, young = ([getattr(row, measure) or 0 for row in rows] for rows in (base, new))
        if min(*old, *young) > 0:
            change = math.log(statistics.median(young)) - math.log(statistics.median(old))
            differs = may_infer and abs(change) > _INFERRED_TOLERANCE if inferred else abs(change) > _ROUNDING
            return _ratio(change) if differs else 1.0
    return _implied_ratio(base, new) if may_infer else 1.0


def _is_one_job(base: Sequence[Row], new: Sequence[Row]) -> bool:
    """The same commands, or the same results of the same inputs, are equal work, however it is counted."""
    return any(
        {getattr(row, key) for row in base} & {getattr(row, key) for row in new} - {""}
        for key in ("work_id", "result_id")
    )


def _implied_ratio(base: Sequence[Row], new: Sequence[Row]) -> float:
    """Where the work is not known, a rate that moved in a way that the time cannot explain gives it away."""
    if any(row.rate is None or row.headline != base[0].headline for row in (*base, *new)):
        return 1.0

    def change(figure: Callable[[Row], float | None]) -> float:
        old, young = ([math.log(abs(figure(row) or 1)) for row in rows] for rows in (base, new))
        return statistics.median(young) - statistics.median(old)

    rate = change(lambda row: row.counters[row.headline])
    work = rate + change(lambda row: row.time_ns)
    # Some programs count their work once instead of for each iteration, and then the rate means nothing.
    counted_once = abs(work + change(lambda row: row.iterations)) < _CLEAR
    unexplained = abs(rate) > _CLEAR and abs(work) > _CLEAR and rate * work > 0
    return _ratio(work) if unexplained and not counted_once else 1.0


def _ratio(change: float) -> float:
    return math.exp(max(min(change, 100), -100))  # so that any time can still be divided by it

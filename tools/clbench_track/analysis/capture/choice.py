"""One typical launch of each kernel that matters."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from clbench_track.base.groups import grouped
from clbench_track.subjects.application.journal import Tally
from clbench_track.subjects.application.rows import Times
from clbench_track.subjects.capture.saved import Saved

LEAST_SHARE = 0.01


class Choice(NamedTuple):
    saved: Saved
    share: float  # of the time in all kernels
    time_ns: float | None  # the median of that shape in the application


def choose(launches: Sequence[Saved], tallies: Sequence[Tally]) -> list[Choice]:
    """For each kernel, its shape that took the most time. The kernels that took the most come first."""
    whole = sum(tally.total_ns for tally in tallies if tally.is_kernel)
    by_name = grouped(tallies, lambda tally: tally.name)
    choices = []
    for own in grouped(
        launches, lambda s: (s.kernel, s.device, s.record["code"], s.record["options"])
    ).values():
        timed = list(filter(own[0].is_of_kernel, by_name.get(own[0].kernel, ())))
        saved = max(own, key=lambda each: _weight(each, timed))
        shape = Times(list(filter(saved.is_of_shape, timed)))
        share = Times(timed).total_ns / whole if whole else 1
        choices.append(Choice(saved, share, shape.quantile(0.5) if shape.timed else None))
    return sorted(choices, key=lambda choice: -choice.share)


def _weight(saved: Saved, tallies: Sequence[Tally]) -> tuple[float, int, bool]:
    """Where there are too many shapes for each to have its time, the largest stands for them."""
    is_known = not any(tally.mixed for tally in tallies)
    time = sum(tally.total_ns for tally in tallies if is_known and saved.is_of_shape(tally))
    return time, math.prod(saved.record["global"]), "refusal" not in saved.record

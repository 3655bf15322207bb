"""The sequential experiment: rounds of one process a side, until the rows are decided or time is up.

Judging after every round and stopping at the first verdict would multiply the false alarms. So rows are
judged only at a few looks that are fixed beforehand, and each look gets an equal share of the risk. A row
with a verdict gets no more rounds, so that verdict stands. Running out of time brings the next look forward.
"""

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from clbench_track.compare.comparison import compare_pools
from clbench_track.compare.intervals import ENOUGH_PROCESSES
from clbench_track.compare.policy import Policy
from clbench_track.compare.pools import Pool
from clbench_track.compare.verdicts import Section
from clbench_track.errors import TrackError
from clbench_track.model import Run
from clbench_track.runner.attempt import OutOfTimeError
from clbench_track.units import count

_GROWTH = 1.5


@dataclass(frozen=True)
class Contender:
    title: str
    names: Sequence[str]
    measure: Callable[[Sequence[str], int, float], Run]  # takes the names, the round and a deadline


def plan_looks(most_rounds: int) -> list[int]:
    """The rounds after which rows are judged: 4, 6, 9, 14, 21, and so on, and the last."""
    looks = [min(ENOUGH_PROCESSES, most_rounds)]
    while looks[-1] < most_rounds:
        looks.append(min(math.ceil(looks[-1] * _GROWTH), most_rounds))
    return looks


def run_rounds(
    base: Contender,
    new: Contender,
    policy: Policy,
    most_rounds: int,
    budget: float,
    generator: random.Random,
    clock: Callable[[], float] = time.monotonic,
) -> Section:
    looks = plan_looks(most_rounds)
    policy = replace(policy, risk=policy.risk / len(looks), interleaved=True)
    deadline = clock() + budget
    sides = (base, new)
    rounds: list[tuple[Run, Run]] = []
    undecided = {*base.names, *new.names}

    def pools() -> tuple[Pool, Pool]:
        base_runs, new_runs = zip(*rounds, strict=True)
        return Pool(base_runs, base.title), Pool(new_runs, new.title)

    while undecided and len(rounds) < most_rounds and (not rounds or clock() < deadline):
        runs = {}
        try:
            for index in generator.sample((0, 1), 2):
                names = [name for name in sides[index].names if name in undecided]
                # The first round always finishes, since there is nothing to report without it.
                runs[index] = sides[index].measure(names, len(rounds) + 1, deadline if rounds else math.inf)
        except OutOfTimeError:
            break
        rounds.append((runs[0], runs[1]))
        _require_one_device(*rounds[-1])
        undecided = {n for n in undecided if all(n in run.rows and run.rows[n].time_ns for run in rounds[-1])}
        if len(rounds) in looks:
            undecided &= _open_rows(compare_pools(*pools(), policy))

    section = compare_pools(*pools(), policy)
    return replace(section, notes=(*section.notes, _account(section, len(rounds), most_rounds, budget)))


def _open_rows(section: Section) -> set[str]:
    return {row.name for row in section.judgements if row.is_open}


def _require_one_device(base: Run, new: Run) -> None:
    for key in ("device", "device_id"):
        old, young = base.context.get(key), new.context.get(key)
        if old and young and old != young:
            raise TrackError(
                f"BASE and NEW ran on different devices ({old} and {young}); choose one with --device"
            )


def _account(section: Section, rounds: int, most_rounds: int, budget: float) -> str:
    done = count(rounds, "interleaved round")
    if not (left := len(_open_rows(section))):
        return f"Finished after {done}."
    limit = f"--max-runs={most_rounds}" if rounds == most_rounds else f"--budget={budget:g}s"
    return (
        f"Stopped at {limit} after {done}, with {count(left, 'row')} undecided."
        " To settle more, raise that limit, narrow --filter, or use a quieter machine."
    )

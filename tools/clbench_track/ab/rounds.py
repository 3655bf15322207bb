"""The sequential experiment: rounds of one process a side, until the rows are decided or time is up.

Judging after every round and stopping at the first verdict would multiply the false alarms. So rows are
judged only at a few looks, each of which spends a part of the risk, and the last look spends what is left. A
row with a verdict gets no more rounds, so that verdict stands. `same` is no alarm, so it needs no look.
"""

import math
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from clbench_track.ab.triage import Pace, choose
from clbench_track.compare.comparison import compare_pools
from clbench_track.compare.intervals import FIRST_LOOK
from clbench_track.compare.policy import Policy
from clbench_track.compare.pools import Pool
from clbench_track.compare.verdicts import Judgement, Section, Verdict
from clbench_track.model import Run, listed_name
from clbench_track.runner.attempt import OutOfTimeError
from clbench_track.units import count

_GROWTH = 1.4  # looks follow rounds 3, 5, 7, 10, 14, 20, 28...
_AMPLE_ROUNDS = 6  # with time for fewer than these, rows may leave as `same` ahead of the first look
_SHARE = 1 / 4  # of the risk that is left, for each look but the last

Round = tuple[Run, Run]
Play = Callable[[Collection[str], int, float], Round]  # takes NEW's names, the round's number and a deadline


@dataclass(frozen=True)
class Limits:
    rounds: int
    seconds: float
    start: float  # when those began

    @property
    def deadline(self) -> float:
        return self.start + self.seconds


def judge_rounds(
    rounds: Sequence[Round], titles: tuple[str, str], policy: Policy, settled: Mapping[str, Judgement]
) -> Section:
    base, new = (Pool(runs, title) for runs, title in zip(zip(*rounds, strict=True), titles, strict=True))
    return compare_pools(base, new, replace(policy, interleaved=True), settled)


def run_rounds(
    play: Play,
    names: Collection[str],
    titles: tuple[str, str],
    policy: Policy,
    limits: Limits,
    known: Mapping[str, Judgement] = {},
    clock: Callable[[], float] = time.monotonic,
) -> Section:
    """`known` holds the verdicts that need no timing. Any of those rows that is among `names` runs once."""
    rounds: list[Round] = []
    settled = dict(known)
    pending, playing, risk, next_look = set(names), set(names), policy.risk, FIRST_LOOK
    rough_pace, failing, limit = Pace(), False, ""

    while playing:
        began = clock()
        try:
            # The first round always finishes, since there is nothing to report without it.
            rounds.append(play(playing, len(rounds) + 1, limits.deadline if rounds else math.inf))
        except OutOfTimeError:
            break
        pending -= playing - _worth_repeating(rounds[-1], policy, known)
        if len(rounds) == limits.rounds:
            limit = f"--max-runs={limits.rounds}"
            break

        # The first round says little of the next, since it has compiled kernels and measured ceilings.
        rough_pace.learn(rounds[-1][1], playing, clock() - began)
        pace = rough_pace if len(rounds) > 1 else Pace()
        left = limits.deadline - clock()
        # A round that would not fit brings the look forward: it may fit without the rows that are decided.
        is_look = len(rounds) >= next_look or 0 < left < pace.seconds(pending)
        if is_look or len(rounds) > FIRST_LOOK or 0 < left < _AMPLE_ROUNDS * pace.seconds(pending):
            section = judge_rounds(rounds, titles, replace(policy, risk=risk * _SHARE), settled)
            # Rows that have waited since the first round keep their place: one process shows no scatter.
            waiting = pending & _timed_once(section) if len(rounds) > 1 and not failing else set()
            if is_look:
                risk, next_look = risk * (1 - _SHARE), math.ceil(len(rounds) * _GROWTH)
                settled |= section.decided()
                pending &= set(map(listed_name, _suspects(section) if failing else section.open_names()))
                failing = any(row.is_regression for row in section.judgements)
            else:
                settled |= {row.name: row for row in section.judgements if row.verdict is Verdict.SAME}
                pending &= {
                    listed_name(row.benchmark) for row in section.judgements if row.name not in settled
                }
            settled = {
                name: row for name, row in settled.items() if listed_name(row.benchmark) not in waiting
            }
            pending |= waiting
            playing = choose(section, pending, pace, limits.deadline - clock())
        else:
            playing = set(pending) if left > 0 else set()
        if 0 < left < _AMPLE_ROUNDS * rough_pace.seconds(pending):
            # The last rounds go to the rows that look clearly slower, since the outcome hangs on them.
            section = judge_rounds(rounds, titles, replace(policy, risk=risk * _SHARE), settled)
            slow = (row for row in section.judgements if row.is_suspect or row.is_regression)
            urgent = pending & {listed_name(row.benchmark) for row in slow}
            playing = choose(section, urgent, pace, left) or playing

    if pending and not limit:
        limit = f"--budget={limits.seconds:g}s"
    section = judge_rounds(rounds, titles, replace(policy, risk=risk), settled)
    return replace(section, notes=(*section.notes, _account(section, rounds, limit)))


def _worth_repeating(last: Round, policy: Policy, known: Collection[str]) -> set[str]:
    """Rows with a time on both sides. Ceilings cannot fail the gate, so once is enough for them."""
    base, new = last
    renamed = policy.config.renames.between(base.rows, new.rows)
    return {
        listed_name(young.name)
        for old in base.rows.values()
        if (young := new.rows.get(renamed.get(old.name, old.name)))
        and old.time_ns
        and young.time_ns
        and not young.is_ceiling
        and young.name not in known
    }


def _timed_once(section: Section) -> set[str]:
    return {listed_name(row.name) for row in section.judgements if len(row.new_times_ns) == 1}


def _suspects(section: Section) -> set[str]:
    """Once the gate has failed, its answer is known, and it only remains to find the other slow rows."""
    return {row.benchmark for row in section.judgements if row.is_open and row.worsening > row.threshold}


def _account(section: Section, rounds: Sequence[Round], limit: str) -> str:
    done = count(
        len(rounds), "lock-step round" if "lock_step" in rounds[0][0].context else "interleaved round"
    )
    if not (left := len(section.open_names())):
        return f"Finished after {done}."
    if not limit:
        failed = any(row.is_regression for row in section.judgements)
        return f"Stopped after {done}" + (
            ", as the gate has failed and no other row looks slower." if failed else "."
        )
    return (
        f"Stopped at {limit} after {done}, with {count(left, 'row')} undecided."
        " To settle more, raise that limit, narrow --filter, or use a quieter machine."
    )

"""The sequential experiment: rounds of one process a side, until the rows are decided or time is up.

Judging after every round and stopping at the first verdict would multiply the false alarms. So rows are
judged only at a few looks, each of which spends a part of the risk, and the last look spends what is left. A
row with a verdict gets no more rounds, so that verdict stands.

`same` is no alarm, so it needs no look. Nor do rows share its risk: a slowdown passes only if its own row
is taken for `same`, however many others there are.
"""

import math
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from clbench_track.analysis.ab.triage import Pace, choose
from clbench_track.analysis.compare.comparison import compare_pools
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.pools import Pool
from clbench_track.analysis.compare.verdicts import Judgement, Section, Verdict
from clbench_track.base.names import listed_name
from clbench_track.base.units import count
from clbench_track.results.model import Result
from clbench_track.stats.intervals import FIRST_LOOK
from clbench_track.subjects.subject import OutOfTimeError

_GROWTH = 1.4  # looks follow rounds 3, 5, 7, 10, 14, 20, 28...
_AMPLE_ROUNDS = 10  # with time for fewer than these, rows may leave as `same` ahead of the first look
_SHARE = 1 / 4  # of the risk that is left, for each look but the last

Round = tuple[Result, Result]
Play = Callable[[Collection[str], int, float], Round]  # takes NEW's names, the round's number and a deadline


@dataclass(frozen=True)
class Limits:
    rounds: int
    seconds: float


def judge_rounds(
    rounds: Sequence[Round], titles: tuple[str, str], policy: Policy, settled: Mapping[str, Judgement]
) -> Section:
    base, new = (
        Pool(results, title) for results, title in zip(zip(*rounds, strict=True), titles, strict=True)
    )
    return compare_pools(base, new, replace(policy, interleaved=True), settled)


class Experiment:
    """Its budget runs from when it is made."""

    def __init__(
        self,
        titles: tuple[str, str],
        policy: Policy,
        limits: Limits,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._titles, self._policy, self._limits, self._clock = titles, policy, limits, clock
        self._deadline = clock() + limits.seconds
        self._rounds: list[Round] = []
        self._pending: set[str] = set()
        self._settled: dict[str, Judgement] = {}
        self._risk, self._next_look, self._has_failed = policy.risk, FIRST_LOOK, False
        self._pace = Pace()

    def run(self, play: Play, names: Collection[str], known: Mapping[str, Judgement] = {}) -> Section:
        """`known` holds the verdicts of other rows, which need no timing."""
        self._pending, self._settled = set(names), dict(known)
        rounds, playing, limit = self._rounds, set(names), ""
        while playing:
            began = self._clock()
            try:
                # The first round always finishes, since there is nothing to report without it.
                rounds.append(play(playing, len(rounds) + 1, self._deadline if rounds else math.inf))
            except OutOfTimeError:
                break
            self._pending -= playing - _worth_repeating(rounds[-1], self._policy)
            if len(rounds) == self._limits.rounds:
                limit = f"--max-runs={self._limits.rounds}"
                break
            self._pace.learn(rounds[-1][1], playing, self._clock() - began)
            playing = self._next_rows()
        if self._pending and not limit:
            limit = f"--budget={self._limits.seconds:g}s"
        section = self._judge(self._risk)
        return replace(section, notes=(*section.notes, _account(section, rounds, limit)))

    def _judge(self, risk: float, shares_risk: bool = True) -> Section:
        policy = replace(self._policy, risk=risk, shares_risk=shares_risk)
        return judge_rounds(self._rounds, self._titles, policy, self._settled)

    def _next_rows(self) -> set[str]:
        done, left = len(self._rounds), self._deadline - self._clock()
        # The first round may overstate the next, since it can have compiled kernels and measured ceilings.
        pace = self._pace if done > 1 else Pace()
        # A round that would not fit brings the look forward: it may fit without the rows that are decided.
        is_look = done >= self._next_look or 0 < left < pace.seconds(self._pending)
        if not (is_look or done > FIRST_LOOK or self._is_short(left)):
            return set(self._pending) if left > 0 else set()
        section = self._judge(self._policy.risk * _SHARE, shares_risk=False)
        self._settle(section, is_look=False)
        if is_look:
            section = self._judge(self._risk * _SHARE)
            self._settle(section, is_look=True)
        left = self._deadline - self._clock()
        # The last rounds go to the rows that look clearly slower, since the outcome hangs on them.
        slow = _listed(row for row in section.judgements if row.is_suspect or row.is_regression)
        urgent = choose(section, self._pending & slow, pace, left) if self._is_short(left) else set()
        return urgent or choose(section, self._pending, pace, left)

    def _is_short(self, seconds: float) -> bool:
        return 0 < seconds < _AMPLE_ROUNDS * self._pace.seconds(self._pending)

    def _settle(self, section: Section, is_look: bool) -> None:
        rows = section.judgements
        # Rows that have had one round keep their place, since one process shows no scatter. A GPU's is
        # small enough for the assumed one to show that a row is the same.
        waiting = self._pending & _listed(row for row in rows if len(row.new_times_ns) == 1)
        on_gpu = self._rounds[0][1].context.get("device_type") == "gpu"
        if (on_gpu and not is_look) or self._has_failed:
            waiting = set()
        closed = (Verdict.SLOWER, Verdict.FASTER, Verdict.SAME) if is_look else (Verdict.SAME,)
        self._settled |= {
            row.name: row
            for row in rows
            if row.verdict in closed and listed_name(row.benchmark) not in waiting
        }
        if is_look:
            # Once the gate has failed, its answer is known, and it only remains to find the other slow rows.
            going_on = [r for r in rows if r.is_open and (not self._has_failed or r.worsening > r.threshold)]
            self._risk *= 1 - _SHARE
            self._next_look = math.ceil(len(self._rounds) * _GROWTH)
            self._has_failed = any(row.is_regression for row in rows)
        else:
            going_on = [row for row in rows if row.name not in self._settled]
        # An application's row can lose its exemption, as the whole's estimate moves.
        reopened = _listed(row for row in rows if row.is_open and not self._has_failed)
        self._pending = self._pending & _listed(going_on) | waiting | reopened


def _listed(rows: Iterable[Judgement]) -> set[str]:
    return {listed_name(row.benchmark) for row in rows}


def _worth_repeating(last: Round, policy: Policy) -> set[str]:
    """Rows with a time on both sides. Once is enough for estimates, and for ceilings, which are not gated."""
    base, new = last
    renamed = policy.renames(base.rows, new.rows)
    return {
        listed_name(young.name)
        for old in base.rows.values()
        if (young := new.rows.get(renamed.get(old.name, old.name)))
        and old.time_ns
        and young.time_ns
        and not young.is_ceiling
        and not young.is_simulated
    }


def _account(section: Section, rounds: Sequence[Round], limit: str) -> str:
    done = count(
        len(rounds), "lock-step round" if "lock_step" in rounds[0][0].context else "interleaved round"
    )
    if not (left := len({row.benchmark for row in section.judgements if row.is_open})):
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

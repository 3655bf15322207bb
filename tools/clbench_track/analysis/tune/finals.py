"""Picks each row's winner. The fastest of many single timings is partly the luckiest, and the machine may
have changed its pace during the search, so the best few race again, side by side."""

import random
import statistics
from collections import defaultdict
from collections.abc import Sequence

from clbench_track.analysis.tune.attempts import Examiner
from clbench_track.analysis.tune.space import Candidate
from clbench_track.analysis.tune.target import Fate, Target
from clbench_track.subjects.worker import Worker

HEATS = (6, 4, 3, 2, 2)  # how many race in each, beside the default


class Finals:
    def __init__(self, targets: Sequence[Target], examiner: Examiner) -> None:
        self._targets = targets
        self._examiner = examiner
        # For each finalist, its time in each heat, as a share of the default's in that heat.
        self._shares: dict[Target, dict[Candidate, list[float]]] = defaultdict(lambda: defaultdict(list))

    def race(self, worker: Worker) -> None:
        """May be abandoned at any point."""
        for size in HEATS:
            for target in self._targets:
                self._heat(worker, target, size)

    def winner(self, target: Target) -> Candidate | None:
        """The best that has passed its checks, unless the default is better."""
        return next(filter(target.is_checked, self._contenders(target)), None)

    def check_winners(self, worker: Worker) -> None:
        for target in self._targets:
            for candidate in self._contenders(target):
                if target.is_checked(candidate) or self._examiner.check(worker, target, candidate):
                    break

    def _contenders(self, target: Target) -> list[Candidate]:
        ranking = self._ranking(target)
        if target.lacks_default():
            return ranking
        return ranking[: ranking.index(target.space.default)] if target.space.default in ranking else []

    def _ranking(self, target: Target) -> list[Candidate]:
        """By their heats where they have raced, and else by the search's times."""
        shares = self._shares[target]
        raced = sorted(shares, key=lambda candidate: statistics.median(shares[candidate]))
        times = target.times()
        return [candidate for candidate in dict.fromkeys((*raced, *times)) if candidate in times]

    def _heat(self, worker: Worker, target: Target, size: int) -> None:
        if not (yardstick := target.yardstick()):
            return
        default = yardstick.candidate
        # A large shape has few turns in the search, and may have had none since another shape's last gain.
        entrants = dict.fromkeys((*target.hints()[:1], *self._ranking(target)))
        field = [candidate for candidate in entrants if candidate != default][:size]
        if not field:
            return
        times = {}
        for candidate in random.sample([default, *field], len(field) + 1):
            attempt = self._examiner.time(worker, target, candidate)
            if attempt.fate is Fate.TIMED:
                times[candidate] = attempt.time_ns
        for candidate in times if default in times else ():
            self._shares[target][candidate].append(times[candidate] / times[default])

"""Picks each row's winner. The fastest of many single timings is partly the luckiest, and the machine may
have changed its pace during the search, so the best few race again, side by side."""

import random
import statistics
from collections import defaultdict
from collections.abc import Sequence

from clbench_track.tune.attempts import Examiner
from clbench_track.tune.space import Candidate
from clbench_track.tune.subject import Fate, Subject
from clbench_track.tune.worker import Worker

HEATS = (6, 4, 3, 2, 2)  # how many race in each, beside the default


class Finals:
    def __init__(self, subjects: Sequence[Subject], examiner: Examiner) -> None:
        self._subjects = subjects
        self._examiner = examiner
        # For each finalist, its time in each heat, as a share of the default's in that heat.
        self._shares: dict[Subject, dict[Candidate, list[float]]] = defaultdict(lambda: defaultdict(list))

    def race(self, worker: Worker) -> None:
        """May be abandoned at any point."""
        for size in HEATS:
            for subject in self._subjects:
                self._heat(worker, subject, size)

    def winner(self, subject: Subject) -> Candidate | None:
        """The best that has passed its checks, unless the default is better."""
        return next(filter(subject.is_checked, self._contenders(subject)), None)

    def check_winners(self, worker: Worker) -> None:
        for subject in self._subjects:
            for candidate in self._contenders(subject):
                if subject.is_checked(candidate) or self._examiner.check(worker, subject, candidate):
                    break

    def _contenders(self, subject: Subject) -> list[Candidate]:
        ranking = self._ranking(subject)
        return ranking[: ranking.index(subject.space.default)] if subject.space.default in ranking else []

    def _ranking(self, subject: Subject) -> list[Candidate]:
        """By their heats where they have raced, and else by the search's times."""
        shares = self._shares[subject]
        raced = sorted(shares, key=lambda candidate: statistics.median(shares[candidate]))
        times = subject.times()
        return [candidate for candidate in dict.fromkeys((*raced, *times)) if candidate in times]

    def _heat(self, worker: Worker, subject: Subject, size: int) -> None:
        default = subject.space.default
        # A large shape has few turns in the search, and may have had none since another shape's last gain.
        entrants = dict.fromkeys((*subject.hints()[:1], *self._ranking(subject)))
        field = [candidate for candidate in entrants if candidate != default][:size]
        if not field or default not in subject.times():
            return
        times = {}
        for candidate in random.sample([default, *field], len(field) + 1):
            attempt = self._examiner.time(worker, subject, candidate)
            if attempt.fate is Fate.TIMED:
                times[candidate] = attempt.time_ns
        for candidate in times if default in times else ():
            self._shares[subject][candidate].append(times[candidate] / times[default])

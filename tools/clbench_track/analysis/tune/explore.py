"""The search: shares the workers' time among the rows, and decides what each does next."""

import random
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from clbench_track.analysis.tune.attempts import Examiner
from clbench_track.analysis.tune.search import propose
from clbench_track.analysis.tune.space import Candidate
from clbench_track.analysis.tune.target import Fate, Target
from clbench_track.subjects.worker import Worker


@dataclass(frozen=True)
class _Task:
    target: Target
    candidate: Candidate
    checks: bool = False  # on the awkward shapes, and does not time


class Explorer:
    """Rows get the device for equal times. So a small shape tries many candidates, and a large one tries
    the best of those, and a few of its own."""

    def __init__(
        self, targets: Sequence[Target], examiner: Examiner, earlier: Mapping[Target, Candidate]
    ) -> None:
        self._targets, self._examiner, self._earlier = targets, examiner, earlier
        self._busy: set[_Task] = set()
        self._changed = threading.Condition()
        self._generator = random.Random()

    def work(self, worker: Worker) -> None:
        """Returns when nothing is left to try."""
        self._examiner.crew.wake(worker)
        while task := self._take():
            try:
                examine = self._examiner.check if task.checks else self._examiner.time
                examine(worker, task.target, task.candidate)
            finally:
                with self._changed:
                    self._busy.remove(task)
                    self._changed.notify_all()

    def _take(self) -> _Task | None:
        with self._changed:
            while True:
                for target in sorted(self._targets, key=self._device_seconds):
                    if task := self._next_for(target):
                        self._busy.add(task)
                        return task
                if not self._busy:
                    return None
                self._changed.wait()

    def _device_seconds(self, target: Target) -> float:
        """Those that it has had, and that its tasks under way will probably take."""
        default = target.yardstick()
        coming = sum(task.target is target for task in self._busy) * (default.seconds if default else 0)
        return coming + sum(attempt.seconds for attempt in target.attempts)

    def _next_for(self, target: Target) -> _Task | None:
        busy = [task.candidate for task in self._busy if task.target is target and not task.checks]
        if (default := target.default_attempt()) is None:
            return None if busy else _Task(target, target.space.default)
        if default.fate not in (Fate.TIMED, Fate.REFUSED):
            return None
        # Checking each leader as it appears keeps the search from following a fast mistake.
        leader = target.leader()
        checking = {task.candidate for task in self._busy if task.checks and task.target in target.kin}
        if leader and leader not in checking and not target.is_checked(leader):
            return _Task(target, leader, checks=True)

        taken = target.tried() | set(busy)
        for hint in (self._earlier.get(target), *target.hints()):
            if hint and hint not in taken:
                return _Task(target, hint)
        candidate = propose(target.space, list(target.observations()), busy, self._generator)
        return _Task(target, candidate) if candidate else None

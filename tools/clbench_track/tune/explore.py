"""The search: shares the workers' time among the rows, and decides what each does next."""

import random
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from clbench_track.tune.attempts import Examiner
from clbench_track.tune.search import propose
from clbench_track.tune.space import Candidate
from clbench_track.tune.subject import Fate, Subject
from clbench_track.tune.worker import Worker


@dataclass(frozen=True)
class _Task:
    subject: Subject
    candidate: Candidate
    checks: bool = False  # on the awkward shapes, and does not time


class Explorer:
    """Rows get the device for equal times. So a small shape tries many candidates, and a large one tries
    the best of those, and a few of its own."""

    def __init__(
        self, subjects: Sequence[Subject], examiner: Examiner, earlier: Mapping[Subject, Candidate]
    ) -> None:
        self._subjects, self._examiner, self._earlier = subjects, examiner, earlier
        self._busy: set[_Task] = set()
        self._changed = threading.Condition()
        self._generator = random.Random()

    def work(self, worker: Worker) -> None:
        """Returns when nothing is left to try."""
        worker.greet()
        while task := self._take():
            try:
                examine = self._examiner.check if task.checks else self._examiner.time
                examine(worker, task.subject, task.candidate)
            finally:
                with self._changed:
                    self._busy.remove(task)
                    self._changed.notify_all()

    def _take(self) -> _Task | None:
        with self._changed:
            while True:
                for subject in sorted(self._subjects, key=self._device_seconds):
                    if task := self._next_for(subject):
                        self._busy.add(task)
                        return task
                if not self._busy:
                    return None
                self._changed.wait()

    def _device_seconds(self, subject: Subject) -> float:
        """Those that it has had, and that its tasks under way will probably take."""
        default = subject.default_attempt()
        coming = sum(task.subject is subject for task in self._busy) * (default.seconds if default else 0)
        return coming + sum(attempt.seconds for attempt in subject.attempts)

    def _next_for(self, subject: Subject) -> _Task | None:
        busy = [task.candidate for task in self._busy if task.subject is subject and not task.checks]
        if (default := subject.default_attempt()) is None:
            return None if busy else _Task(subject, subject.space.default)
        if default.fate is not Fate.TIMED:
            return None
        # Checking each leader as it appears keeps the search from following a fast mistake.
        leader = subject.leader()
        checking = {task.candidate for task in self._busy if task.checks and task.subject in subject.kin}
        if leader and leader not in checking and not subject.is_checked(leader):
            return _Task(subject, leader, checks=True)

        taken = subject.tried() | set(busy)
        for hint in (self._earlier.get(subject), *subject.hints()):
            if hint and hint not in taken:
                return _Task(subject, hint)
        candidate = propose(subject.space, list(subject.results()), busy, self._generator)
        return _Task(subject, candidate) if candidate else None

"""From rows to their winners, and how the budget is shared among the steps."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from clbench_track.tune import confirm
from clbench_track.tune.attempts import Examiner
from clbench_track.tune.explore import Explorer
from clbench_track.tune.finals import HEATS, Finals
from clbench_track.tune.progress import showing
from clbench_track.tune.space import Candidate
from clbench_track.tune.subject import Subject
from clbench_track.tune.worker import Worker

# The most of the budget that each later step takes from the search.
_RACE_SHARE = 0.12
_CHECK_SHARE = 0.05
_CONFIRM_SHARE = 0.45


@dataclass(frozen=True)
class Budget:
    """The search ends early enough for the later steps, whose cost becomes known as it times the defaults."""

    start: float
    seconds: float
    subjects: Sequence[Subject]

    def end_of_search(self) -> float:
        defaults = filter(None, (subject.default_attempt() for subject in self.subjects))
        race = sum(attempt.seconds for attempt in defaults) * (sum(HEATS) + len(HEATS))
        return self.end_of_race() - min(race, _RACE_SHARE * self.seconds)

    def end_of_race(self) -> float:
        return self.end_of_checks() - _CHECK_SHARE * self.seconds

    def end_of_checks(self) -> float:
        return (
            self.start
            + self.seconds
            - min(confirm.seconds_needed(self.subjects), _CONFIRM_SHARE * self.seconds)
        )

    def seconds_to_confirm(self) -> float:
        return self.start + self.seconds - time.monotonic()


def find_winners(
    subjects: Sequence[Subject], examiner: Examiner, earlier: Mapping[Subject, Candidate], budget: Budget
) -> dict[Subject, Candidate]:
    """`earlier` holds the values that a row has been tuned to before, which it tries first."""
    crew, finals = examiner.crew, Finals(subjects, examiner)

    def do(title: str, work: Callable[[Worker], None], deadline: Callable[[], float]) -> None:
        crew.deadline = deadline
        with showing(title, subjects, budget.start, budget.seconds) as show:
            crew.each(work, show)

    do("Searching", Explorer(subjects, examiner, earlier).work, budget.end_of_search)
    crew.resize(1)  # even an idle process holds some of the device
    do("Racing the best", finals.race, budget.end_of_race)
    do("Checking the winners", finals.check_winners, budget.end_of_checks)
    return {subject: winner for subject in subjects if (winner := finals.winner(subject))}

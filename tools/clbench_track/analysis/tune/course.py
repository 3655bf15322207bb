"""From rows to their winners, and how the budget is shared among the steps."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from clbench_track.analysis.tune import confirm
from clbench_track.analysis.tune.attempts import Examiner
from clbench_track.analysis.tune.explore import Explorer
from clbench_track.analysis.tune.finals import HEATS, Finals
from clbench_track.analysis.tune.space import Candidate
from clbench_track.analysis.tune.target import Fate, Target
from clbench_track.base.progress import bar
from clbench_track.subjects.worker import Worker

# The most of the budget that each later step takes from the search.
_RACE_SHARE = 0.12
_CHECK_SHARE = 0.05
_CONFIRM_SHARE = 0.45


@dataclass(frozen=True)
class Budget:
    """The search ends early enough for the later steps, whose cost becomes known as it times the defaults."""

    start: float
    seconds: float
    targets: Sequence[Target]

    def end_of_search(self) -> float:
        defaults = filter(None, (target.yardstick() for target in self.targets))
        race = sum(attempt.seconds for attempt in defaults) * (sum(HEATS) + len(HEATS))
        return self.end_of_race() - min(race, _RACE_SHARE * self.seconds)

    def end_of_race(self) -> float:
        return self.end_of_checks() - _CHECK_SHARE * self.seconds

    def end_of_checks(self) -> float:
        return (
            self.start
            + self.seconds
            - min(confirm.seconds_needed(self.targets), _CONFIRM_SHARE * self.seconds)
        )

    def seconds_to_confirm(self) -> float:
        return self.start + self.seconds - time.monotonic()


def find_winners(
    targets: Sequence[Target], examiner: Examiner, earlier: Mapping[Target, Candidate], budget: Budget
) -> dict[Target, Candidate]:
    """`earlier` holds the values that a row has been tuned to before, which it tries first."""
    crew, finals = examiner.crew, Finals(targets, examiner)

    def do(title: str, work: Callable[[Worker], None], deadline: Callable[[], float]) -> None:
        crew.deadline = deadline
        with bar(budget.seconds, logs=True) as show:

            def update() -> None:
                spent = time.monotonic() - budget.start
                show(spent, f"{title}, {spent:.0f} of {budget.seconds:.0f} s: {_state(targets)}")

            crew.each(work, update)

    do("Searching", Explorer(targets, examiner, earlier).work, budget.end_of_search)
    crew.resize(1)  # even an idle process holds some of the device
    do("Racing the best", finals.race, budget.end_of_race)
    do("Checking the winners", finals.check_winners, budget.end_of_checks)
    return {target: winner for target in targets if (winner := finals.winner(target))}


def _state(targets: Sequence[Target]) -> str:
    tried = {
        (row, each.candidate) for row in targets for each in row.attempts if each.fate is not Fate.CHECKED
    }
    every = [(row.times(), row.space.default) for row in targets]
    gains = [times[default] / min(times.values()) for times, default in every if default in times]
    return f"{len(tried)} tried" + (f", about {geometric_mean(gains):.2f}× so far" if gains else "")

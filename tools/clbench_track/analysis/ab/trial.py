"""From two subjects to a verdict on each row: finds what needs timing, and times it."""

import random
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from clbench_track.analysis.ab.awkward import Checked, check_awkward
from clbench_track.analysis.ab.contest import Contest, NoBaselineError, kept
from clbench_track.analysis.ab.described import Described, describe
from clbench_track.analysis.ab.rounds import Experiment, Limits, judge_rounds
from clbench_track.analysis.ab.sparing import is_one_program, spare
from clbench_track.analysis.compare.judge import unmeasured
from clbench_track.analysis.compare.policy import FailOn, Policy
from clbench_track.analysis.compare.verdicts import Judgement, Section
from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell
from clbench_track.base.progress import step
from clbench_track.base.units import count
from clbench_track.subjects.opening import open_subject
from clbench_track.subjects.side_by_side import beside
from clbench_track.subjects.subject import Invocation, Manner, Subject

_NOT_RUN = "not run, since nothing that runs has changed"
_SPARED = "timed only briefly, since both sides enqueue the same work and take about the same time"


class UntestableError(TrackError):
    """NEW does not build, or lacks the benchmarks: a commit for `git bisect` to skip."""


@dataclass(frozen=True)
class Trial:
    titles: tuple[str, str]
    policy: Policy
    limits: Limits
    time_all: bool
    keep: Path | None

    def run(self, base: Invocation, new: Invocation, only_prose_differs: bool = False) -> Section:
        with ExitStack() as stack:
            try:
                old = stack.enter_context(open_subject(base))
            except TrackError as error:
                raise NoBaselineError("lists none of the selected benchmarks", error) from None
            try:
                young = stack.enter_context(open_subject(new, old, only_prose_differs))
            except TrackError as error:  # BASE has accepted the same flags
                raise UntestableError(error) from None
            # Only a run shows whether a row is checked.
            must_run = not only_prose_differs or self.time_all or FailOn.UNVERIFIED in self.policy.fail_on
            unchanged = None if must_run else self._unchanged(old, young)
            return unchanged or self._judge(old, young, bool(new.name_filter))

    def run_alone(self, new: Invocation, reason: str) -> Section:
        """Where BASE has nothing to measure, NEW runs once, so that a row that fails still fails the gate."""
        with open_subject(new) as subject:
            described = subject.describe(subject.names, Manner())
            checked = check_awkward(subject, None, described, bool(new.name_filter), self.policy, Manner())
            with step("Running NEW", len(subject.names), fleeting=True) as show:
                result = kept(subject.measure(show), 1, self.keep)
        if subject.failure:
            tell(f"{self.titles[1]} fails: {subject.failure}")
        nothing = replace(result, rows={}, context={**result.context, "commit": ""})
        section = judge_rounds([(nothing, result)], self.titles, self.policy, checked.failures)
        return replace(
            section, notes=(f"There is no baseline: BASE {reason}. The log says why.", *checked.notes)
        )

    def _unchanged(self, base: Subject, new: Subject) -> Section | None:
        """The verdict, if the sides are one program."""
        old, young = describe(base, new, with_rows=False)
        if not (old and young and base.names == new.names and is_one_program(Described(old, young))):
            return None
        section = judge_rounds([(old, young)], self.titles, self.policy, self._same(new.names, _NOT_RUN))
        return replace(section, was_run=False)

    def _judge(self, base: Subject, new: Subject, is_filtered: bool) -> Section:
        contest, names = self._pair(base, new)
        if new.is_on_harness:
            tell("Comparing the work that the two sides give the device")
        old, young = describe(base, new, with_rows=True)
        described = Described(old, young) if old and young else None
        if described:
            contest = contest.fitted_to(described.base, described.too_large)
        check = partial(check_awkward, new, old, young, is_filtered, self.policy)
        spared, checked = self._spare_and_check(contest, described, check)
        known, names = self._same(spared, _SPARED) | checked.failures, names - spared
        if spared:
            tell(f"Not timing {count(len(spared), 'benchmark')} that ran alike on both sides; --all would.")
        if described and all(map(described.skips, names)):
            section = judge_rounds([described.only(names)], self.titles, self.policy, known)
        else:
            section = Experiment(self.titles, self.policy, self.limits).run(contest.play, names, known)
        doubts = (*section.doubts, *checked.doubts, *(described.unseen_edits if described else ()))
        return replace(section, notes=(*checked.notes, *section.notes), doubts=doubts)

    def _spare_and_check(
        self, contest: Contest, described: Described | None, check: Callable[[Manner], Checked]
    ) -> tuple[set[str], Checked]:
        """With a GPU both are mostly the host's work, so there they run at once if memory allows."""
        if not described or self.time_all or described.new.is_simulated:
            return set(), check(Manner())
        brief = partial(spare, contest, described, self.policy)
        if contest.manner.takes_turns or contest.too_large:
            return brief(Manner()), check(Manner())
        return beside(brief, check)

    def _pair(self, base: Subject, new: Subject) -> tuple[Contest, set[str]]:
        """Also gives the rows of either side, by NEW's names."""
        renamed = self.policy.renames(base.names, new.names)
        old_names = {renamed.get(name, name) for name in base.names}
        if old_names.isdisjoint(new.names) and not (base.failure or new.failure):
            raise UntestableError("nothing in common: no selected benchmark is on both sides")
        # What one side cannot do, neither is asked to.
        on_harness = base.is_on_harness and new.is_on_harness
        manner = Manner(settles=on_harness, has_ceilings=not on_harness)
        contest = Contest((base, new), self.titles, renamed, manner, (), self.keep, random.Random())
        return contest, old_names | set(new.names)

    def _same(self, names: Iterable[str], reason: str) -> dict[str, Judgement]:
        return {name: unmeasured(name, reason, self.policy) for name in names}

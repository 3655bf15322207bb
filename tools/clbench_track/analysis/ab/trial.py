"""From two subjects to a verdict on each row: finds what needs timing, and times it."""

import random
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

from clbench_track.analysis.ab.awkward import check_awkward
from clbench_track.analysis.ab.contest import Contest, NoBaselineError, kept, require_one_device
from clbench_track.analysis.ab.rounds import Experiment, Limits, Round, judge_rounds
from clbench_track.analysis.ab.sparing import changed_kernels, is_one_program, spare
from clbench_track.analysis.compare.judge import unmeasured
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.verdicts import Judgement, Section
from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell
from clbench_track.base.progress import step
from clbench_track.base.units import count, some
from clbench_track.results.model import Status
from clbench_track.subjects.opening import open_subject
from clbench_track.subjects.subject import Invocation, Manner, Subject

_MOST_MEMORY = 0.8  # the share of it that both sides may hold together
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
            return self._judge(old, young, only_prose_differs, bool(new.name_filter))

    def run_alone(self, new: Invocation, reason: str) -> Section:
        """Where BASE has nothing to measure, NEW runs once, so that a row that fails still fails the gate."""
        with open_subject(new) as subject:
            checked = check_awkward(subject, None, subject.describe(), bool(new.name_filter), self.policy)
            with step("Running NEW", len(subject.names), fleeting=True) as show:
                result = kept(subject.measure(show), 1, self.keep)
        if subject.failure:
            tell(f"{self.titles[1]} fails: {subject.failure}")
        nothing = replace(result, rows={}, context={**result.context, "commit": ""})
        section = judge_rounds([(nothing, result)], self.titles, self.policy, checked.failures)
        return replace(
            section, notes=(f"There is no baseline: BASE {reason}. The log says why.", *checked.notes)
        )

    def _judge(self, base: Subject, new: Subject, only_prose_differs: bool, is_filtered: bool) -> Section:
        renamed = self.policy.renames(base.names, new.names)
        old_names = {renamed.get(name, name) for name in base.names}
        if old_names.isdisjoint(new.names) and not (base.failure or new.failure):
            raise UntestableError("nothing in common: no selected benchmark is on both sides")
        names, spared = old_names | set(new.names), set[str]()
        # What one side cannot do, neither is asked to.
        on_harness = base.is_on_harness and new.is_on_harness
        manner = Manner(settles=on_harness, has_ceilings=not on_harness)
        contest = Contest((base, new), self.titles, renamed, manner, (), self.keep, random.Random())

        if new.is_on_harness:
            tell("Comparing the work that the two sides give the device")
        with ThreadPool(2) as threads:  # which, unlike an executor's, do not hold up an interrupt
            old, young = threads.map(lambda side: side.describe(), (base, new))
        described = (old, young) if old and young else None
        if described:
            require_one_device(*described)
            if only_prose_differs and not self.time_all and is_one_program(described, self.policy):
                same = {name for name, row in described[1].rows.items() if row.status is Status.OK}
                section = self._untimed(described, self._same(same, _NOT_RUN))
                return replace(section, was_run=False)
            # On a GPU, two live processes disturb each other more than the machine disturbs them in turn.
            manner = replace(manner, takes_turns=described[0].context.get("device_type") == "cpu")
            contest = replace(contest, manner=manner, too_large=_too_large(described))
            is_one_round = self.time_all or described[1].is_simulated
            spared = set() if is_one_round else spare(contest, described, self.policy)
        checked = check_awkward(new, old, young, is_filtered, self.policy)
        known, names = self._same(spared, _SPARED) | checked.failures, names - spared
        if spared:
            tell(f"Not timing {count(len(spared), 'benchmark')} that ran alike on both sides; --all would.")
        if described and all(_is_skipped(name, described) for name in names):
            section = self._untimed(described, known)
        else:
            section = Experiment(self.titles, self.policy, self.limits).run(contest.play, names, known)
        doubts = (*section.doubts, *(_unseen_edits(described) if described else ()))
        return replace(section, notes=(*checked.notes, *section.notes), doubts=doubts)

    def _same(self, names: set[str], reason: str) -> dict[str, Judgement]:
        return {name: unmeasured(name, reason, self.policy) for name in names}

    def _untimed(self, described: Round, known: Mapping[str, Judgement]) -> Section:
        """The descriptions serve for the rows that both sides skip."""
        base, new = (
            replace(result, rows={n: row for n, row in result.rows.items() if _is_skipped(n, described)})
            for result in described
        )
        return judge_rounds([(base, new)], self.titles, self.policy, known)


def _unseen_edits(described: Round) -> tuple[str, ...]:
    """A skipped row states no kernel files, so it is taken to have those in its family's folder."""
    rows = described[1].rows.values()
    skipped, others = (
        {file for row in rows if (row.status is Status.SKIPPED) is wanted for file in row.kernels}
        for wanted in (True, False)
    )
    unseen = sorted((skipped - others) & set(changed_kernels(*described)))
    return (f"{some(unseen)} changed, which only rows that are skipped here may use",) * bool(unseen)


def _too_large(described: Round) -> set[str]:
    rows = [row for result in described for row in result.rows.values()]
    return {row.name for row in rows if 2 * row.counters.get("memory_share", 0) > _MOST_MEMORY}


def _is_skipped(name: str, described: Round) -> bool:
    return all(name in result.rows and result.rows[name].status is Status.SKIPPED for result in described)

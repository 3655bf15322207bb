"""From two subjects to a verdict on each row: finds what needs timing, and times it."""

import random
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from clbench_track.analysis.ab import unchanged
from clbench_track.analysis.ab.contest import Contest, NoBaselineError, kept, require_one_device
from clbench_track.analysis.ab.rounds import Experiment, Limits, Round, judge_rounds
from clbench_track.analysis.compare.judge import unmeasured
from clbench_track.analysis.compare.policy import FailOn, Policy
from clbench_track.analysis.compare.verdicts import Judgement, Section
from clbench_track.base.errors import TrackError
from clbench_track.base.names import listed_name
from clbench_track.base.output import tell
from clbench_track.base.progress import step
from clbench_track.base.units import count
from clbench_track.results.model import Result, Status
from clbench_track.subjects.opening import open_subject
from clbench_track.subjects.subject import Invocation, Manner, Subject

_MOST_MEMORY = 0.8  # the share of it that both sides may hold together


class UntestableError(TrackError):
    """NEW does not build, or lacks the benchmarks: a commit for `git bisect` to skip."""


@dataclass(frozen=True)
class Trial:
    titles: tuple[str, str]
    policy: Policy
    limits: Limits
    time_all: bool
    keep: Path | None

    def run(self, base: Invocation, new: Invocation) -> Section:
        experiment = Experiment(self.titles, self.policy, self.limits)
        with ExitStack() as stack:
            try:
                old = stack.enter_context(open_subject(base))
            except TrackError as error:
                raise NoBaselineError("lists none of the selected benchmarks", error) from None
            try:
                young = stack.enter_context(open_subject(new))
            except TrackError as error:  # BASE has accepted the same flags
                raise UntestableError(error) from None
            return self._judge(old, young, experiment)

    def run_alone(self, new: Invocation, reason: str) -> Section:
        """Where BASE has nothing to measure, NEW runs once, so that a row that fails still fails the gate."""
        with open_subject(new) as subject, step("Running NEW", len(subject.names), fleeting=True) as show:
            result = kept(subject.measure(show), 1, self.keep)
        if subject.failure:
            tell(f"{self.titles[1]} fails: {subject.failure}")
        nothing = replace(result, rows={}, context={**result.context, "commit": ""})
        section = judge_rounds([(nothing, result)], self.titles, self.policy, {})
        return replace(section, notes=(f"There is no baseline: BASE {reason}. The log says why.",))

    def _judge(self, base: Subject, new: Subject, experiment: Experiment) -> Section:
        renamed = self.policy.config.renames.between(base.names, new.names)
        old_names = {renamed.get(name, name) for name in base.names}
        if old_names.isdisjoint(new.names) and not (base.failure or new.failure):
            raise UntestableError("nothing in common: no selected benchmark is on both sides")
        names, settled, too_large = old_names | set(new.names), dict[str, Judgement](), set[str]()
        # What one side cannot do, neither is asked to.
        on_harness = base.is_on_harness and new.is_on_harness
        manner = Manner(settles=on_harness, has_ceilings=not on_harness)

        if on_harness and (described := _describe(base, new)):
            settled = self._unchanged(*described)
            # Whether a row is checked, and passes, is up to the host's code, and shows only when it runs.
            if unchanged.same_host(*described) and FailOn.UNVERIFIED not in self.policy.fail_on:
                names -= set(map(listed_name, settled))
            if all(_is_skipped(name, described) for name in names):
                old, young = (_only(names, result) for result in described)
                return judge_rounds([(old, young)], self.titles, self.policy, settled)
            # On a GPU, two live processes disturb each other more than the machine disturbs them in turn.
            manner = replace(manner, takes_turns=described[0].context.get("device_type") == "cpu")
            too_large = _too_large(described)
        if settled:
            tell(
                f"Not timing {count(len(settled), 'benchmark')} whose device work is identical; --all would."
            )
        contest = Contest((base, new), self.titles, renamed, manner, too_large, self.keep, random.Random())
        return experiment.run(contest.play, names, settled)

    def _unchanged(self, base: Result, new: Result) -> dict[str, Judgement]:
        same = () if self.time_all else unchanged.unchanged_rows(base, new, self.policy.config)
        return {name: unmeasured(name, unchanged.REASON, self.policy) for name in same}


def _describe(base: Subject, new: Subject) -> Round | None:
    tell("Comparing the work that the two sides give the device")
    if not (old := base.describe()) or not (young := new.describe()):
        return None
    require_one_device(old, young)
    return old, young


def _too_large(described: Round) -> set[str]:
    rows = [row for result in described for row in result.rows.values()]
    return {row.name for row in rows if 2 * row.counters.get("memory_share", 0) > _MOST_MEMORY}


def _is_skipped(name: str, described: Round) -> bool:
    return all(name in result.rows and result.rows[name].status is Status.SKIPPED for result in described)


def _only(names: set[str], result: Result) -> Result:
    return replace(result, rows={name: row for name, row in result.rows.items() if name in names})

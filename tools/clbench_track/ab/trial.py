"""From two executables to a verdict on each row: finds what needs timing, and times it."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from clbench_track.ab import unchanged
from clbench_track.ab.descriptions import describe, shared_flags
from clbench_track.ab.no_baseline import NoBaselineError
from clbench_track.ab.rounds import Limits, judge_rounds, run_rounds
from clbench_track.ab.sides import Contest, Side, require_one_device
from clbench_track.compare.judge import unmeasured
from clbench_track.compare.policy import FailOn, Policy
from clbench_track.compare.verdicts import Section
from clbench_track.errors import TrackError
from clbench_track.model import Run, Status, listed_name
from clbench_track.output import tell
from clbench_track.runner.measure import Measurer
from clbench_track.runner.suite import Suite
from clbench_track.units import count

_MOST_MEMORY = 0.8  # the share of it that both sides may hold together


class UntestableError(TrackError):
    """NEW does not build, or lacks the benchmarks: a commit for `git bisect` to skip."""


@dataclass(frozen=True)
class Trial:
    suites: tuple[Suite, Suite]
    titles: tuple[str, str]
    policy: Policy
    limits: Limits
    time_all: bool
    keep: Path | None

    def run(self) -> Section:
        flags = shared_flags(self.suites)
        suites = [_settling(suite) if "--settle" in flags else suite for suite in self.suites]
        described = describe(suites) if flags else None
        base, new = self._sides(suites, described)
        names = {*base.names, *new.names}
        same: set[str] = set()
        if described:
            require_one_device(described)
            if not self.time_all:
                same = unchanged.unchanged_rows(described[0], described[1], self.policy.config)
        settled = {name: unmeasured(name, unchanged.REASON, self.policy) for name in same}
        # Whether a row is checked, and passes, is up to the host's code, and shows only when it runs.
        if described and unchanged.same_host(*described) and FailOn.UNVERIFIED not in self.policy.fail_on:
            names -= set(map(listed_name, same))

        if described and all(_is_skipped(name, described) for name in names):
            old, young = (_only(names, run) for run in described)
            return judge_rounds([(old, young)], self.titles, self.policy, settled)
        if same:
            tell(f"Not timing {count(len(same), 'benchmark')} whose device work is identical; --all would.")
        contest = Contest(
            (base, new),
            self.keep,
            random.Random(),
            # On a GPU, two live processes disturb each other more than the machine disturbs them in turn.
            in_lock_step=described is not None and described[0].context.get("device_type") == "cpu",
            can_omit_ceilings=bool(flags),
            too_large=_too_large(described or []),
        )
        return run_rounds(contest.play, names, self.titles, self.policy, self.limits, settled)

    def _sides(self, suites: list[Suite], described: list[Run] | None) -> tuple[Side, Side]:
        known = [list(map(listed_name, run.rows)) for run in described] if described else [[], []]
        try:
            old = Measurer(suites[0], known[0])
        except TrackError as error:
            raise NoBaselineError("lists none of the selected benchmarks", error) from None
        try:
            young = Measurer(suites[1], known[1])
        except TrackError as error:  # BASE has accepted the same flags
            raise UntestableError(error) from None
        base, new = Side(old, self.policy.config.renames.between(old.names, young.names)), Side(young, {})
        if not set(base.names) & set(new.names):
            raise UntestableError("nothing in common: no selected benchmark is on both sides")
        return base, new


def _settling(suite: Suite) -> Suite:
    """A GPU whose power limit has set in is slower, but far steadier."""
    return replace(suite, flags=("--settle", *suite.flags))


def _too_large(described: list[Run]) -> set[str]:
    rows = [row for run in described for row in run.rows.values()]
    return {row.name for row in rows if 2 * row.counters.get("memory_share", 0) > _MOST_MEMORY}


def _is_skipped(name: str, described: list[Run]) -> bool:
    return all(name in run.rows and run.rows[name].status is Status.SKIPPED for run in described)


def _only(names: set[str], run: Run) -> Run:
    return replace(run, rows={name: row for name, row in run.rows.items() if name in names})

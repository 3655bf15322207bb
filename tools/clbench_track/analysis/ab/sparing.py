"""Which rows need no full timing. A description can only rule a row out: real runs must rule it in."""

import math
import statistics
from collections.abc import Iterator, Mapping
from dataclasses import replace

from clbench_track.analysis.ab.contest import Contest
from clbench_track.analysis.ab.described import Described
from clbench_track.analysis.ab.rounds import Round
from clbench_track.analysis.compare.policy import FailOn, Policy
from clbench_track.base.names import listed_name
from clbench_track.results.experiment import Aspect, differences, differences_for_row
from clbench_track.results.model import Row, Status
from clbench_track.subjects.subject import Manner

# The same work takes another time under other conditions.
_CONDITIONS = Aspect.EXPERIMENT | Aspect.DRIVER | Aspect.CARD | Aspect.TIMING | Aspect.CHECKING
_ROUGHLY = 0.1  # how far two brief timings may differ, unless the threshold is more
_ROUGHLY_ON_HOST = 0.5  # the same where the host, whose code is then identical, sets the time
_MOST_TRIES = 4


def spare(contest: Contest, described: Described, policy: Policy, manner: Manner) -> set[str]:
    """Briefly runs the rows that are described alike, and gives those that behave alike, by NEW's names."""
    manner = replace(contest.manner, is_brief=True, settles=False, company=manner.company)
    contest = replace(contest, manner=manner, keep=None, title="Brief round")
    hosts_agree = described.same_host
    open_rows = {new.name for _, new in _alike(described, contest.renamed, policy, hosts_agree)}
    changes: dict[str, list[float]] = {name: [] for name in open_rows}
    spared: set[str] = set()
    for number in range(1, _MOST_TRIES + 1):
        if not open_rows:
            break
        ran = contest.play(open_rows, number, math.inf)
        open_rows = set()
        for old, young in _alike(ran, contest.renamed, policy, hosts_agree):
            if old.time_ns and young.time_ns:
                changes[young.name].append(math.log(young.time_ns / old.time_ns))
                roughly = _ROUGHLY_ON_HOST if young.host_dependent else _ROUGHLY
                limit = math.log1p(max(roughly, policy.threshold_for(young.name)))
                is_sound = not old.timing_warning and not young.timing_warning
                agrees = is_sound and abs(statistics.median(changes[young.name])) <= limit
                (spared if agrees or young.is_ceiling else open_rows).add(young.name)
    return spared


def is_one_program(described: Described) -> bool:
    """Whether the sides have the same host code and kernels, and run under the same conditions."""
    return described.same_host and not described.changed_kernels and not differences(*described, _CONDITIONS)


def _alike(
    sides: Round, renamed: Mapping[str, str], policy: Policy, hosts_agree: bool
) -> Iterator[tuple[Row, Row]]:
    base, new = sides
    # A filter cannot select one namesake without the others.
    namesakes = {listed_name(name) for name in (*base.rows, *new.rows) if listed_name(name) != name}
    for old in base.rows.values():
        young = new.rows.get(renamed.get(old.name, old.name))
        if young is None or not old.work_id or _facts(old) != _facts(young) or young.name in namesakes:
            continue
        # A counter that is gated may come from the host's code.
        needs_host = old.host_dependent or young.host_dependent or bool(policy.config.counters)
        needs_check = young.verified is False and FailOn.UNVERIFIED in policy.fail_on
        if old.status is not Status.OK or needs_check or (needs_host and not hosts_agree):
            continue
        if not differences_for_row(young.name, [base], [new], _CONDITIONS):
            yield old, young


def _facts(row: Row) -> object:
    return row.work_id, row.cache, row.status, row.verified, row.clock, row.written

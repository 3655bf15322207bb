"""Gives each row of two pools its verdict, and says what the verdict means for the gate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from clbench_track.analysis.compare.application import applications
from clbench_track.analysis.compare.counters import judge_counter
from clbench_track.analysis.compare.parts import weigh_parts
from clbench_track.analysis.compare.policy import FailOn, Policy
from clbench_track.analysis.compare.pools import Pool
from clbench_track.analysis.compare.times import judge_times
from clbench_track.analysis.compare.verdicts import Judgement, Verdict
from clbench_track.analysis.compare.whole import judge_whole
from clbench_track.base.names import short_name
from clbench_track.base.renames import likely_renames
from clbench_track.base.units import format_change
from clbench_track.results.model import Status

_RANK = {verdict: rank for rank, verdict in enumerate(Verdict)}


def judge(base: Pool, new: Pool, policy: Policy, settled: Mapping[str, Judgement]) -> list[Judgement]:
    """Worst first. The `settled` verdicts stand, unless NEW has since failed that benchmark."""
    rows = {row.name: row for row in judge_times(base, new, policy)}
    rows |= {row.name: row for row in _judge_counters(base, new, list(rows.values()), policy)}
    for application in (apps := applications(base, new)):
        rows |= {row.name: row for row in judge_whole(application, rows, policy)}
    failed = {name for name, row in rows.items() if row.verdict is Verdict.FAILED}
    rows |= {name: row for name, row in settled.items() if name not in failed}
    for application in apps:
        rows |= {row.name: row for row in weigh_parts(application, rows, policy)}
    rows |= {row.name: row for row in _probably_renamed(rows)}
    weighed = (_weigh(row, base, new, policy) for row in rows.values())
    return sorted(weighed, key=_worst_first)


def unmeasured(name: str, reason: str, policy: Policy) -> Judgement:
    """For a benchmark that is known to be the same without timing it."""
    return Judgement(name, Verdict.SAME, reason, policy.threshold_for(name), measured=False)


def _judge_counters(base: Pool, new: Pool, rows: Sequence[Judgement], policy: Policy) -> Iterator[Judgement]:
    wanted = [
        (row, gate)
        for row in rows
        if row.base_times_ns and row.new_times_ns and row.verdict is not Verdict.FAILED
        for gate in policy.config.counters
        if any(gate.name in own.counters for own in (*base.rows[row.name], *new.rows[row.name]))
    ]
    for row, gate in wanted:
        threshold = row.threshold if gate.threshold is None else gate.threshold
        sides = base.rows[row.name], new.rows[row.name]
        judgement = judge_counter(row.name, gate, *sides, threshold, policy.risk / len(wanted))
        yield replace(judgement, is_ceiling=row.is_ceiling, differences=row.differences)


def _probably_renamed(rows: Mapping[str, Judgement]) -> Iterator[Judgement]:
    gone, come = (
        [
            name
            for name, row in rows.items()
            if row.verdict is verdict and not row.reading and not row.exemption
        ]
        for verdict in (Verdict.MISSING, Verdict.ADDED)
    )
    for old, young in likely_renames(gone, come).items():
        before, after = rows[old].base_ns, rows[young].new_ns
        change = f" ({format_change(after / before - 1)} in time)" if before and after else ""
        hint = f"probably renamed to {short_name(young)}{change}; say so in [renames] of the --config file"
        yield replace(rows[old], explanation=(hint,))


def _weigh(row: Judgement, base: Pool, new: Pool, policy: Policy) -> Judgement:
    """Applies the exemptions, and finds what fails the gate besides the verdict."""
    old, young = (pool.rows.get(row.benchmark, []) for pool in (base, new))
    names = {row.name, row.benchmark}
    ignored = any(map(policy.ignores, names))
    wrong = not row.reading and any(own.status is Status.FAILED for own in young)
    missing = row.verdict is Verdict.MISSING
    vanished = missing and bool(row.base_ns) and FailOn.MISSING in policy.fail_on
    if ignored:
        row = replace(row, exemption="ignored by the configuration")
    elif row.is_ceiling and not wrong and not vanished:
        row = replace(row, exemption="measures the machine")
    elif base.machine != new.machine and row.verdict is not Verdict.FAILED:
        row = replace(row, exemption="the devices differ")
    elif not row.exemption and (row.verdict is Verdict.SLOWER or row.is_open or missing):
        source = next((each.source for each in policy.accepted if any(map(each.covers, names))), "")
        row = replace(row, exemption=source and f"accepted by {source}", accepted_by=source)

    unchecked = any(own.verified is False and own.status is Status.OK for own in young)
    met = {
        FailOn.MISSING: missing and not row.exemption,
        FailOn.UNVERIFIED: unchecked and not ignored and not row.reading,
        FailOn.WRONG: wrong and ignored,
        FailOn.SUSPECT: row.is_suspect,
    }
    # A check that BASE had may not be dropped in silence. Nobody asks for one that a ceiling never had.
    fail_on = policy.fail_on - ({FailOn.UNVERIFIED} if row.is_ceiling else set())
    if any(own.verified for own in old):
        fail_on |= {FailOn.UNVERIFIED}
    return replace(row, fails_on=tuple(kind for kind in FailOn if kind in fail_on and met[kind]))


def _worst_first(row: Judgement) -> tuple[int, bool, float, str]:
    return _RANK[row.verdict], bool(row.exemption), -round(row.worsening, 9), row.name

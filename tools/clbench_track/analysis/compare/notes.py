"""Sentences that say what a comparison could and could not show."""

import shlex
import statistics
from collections.abc import Iterator, Sequence

from clbench_track.analysis.compare.counters import notable_changes
from clbench_track.analysis.compare.policy import FailOn, Policy
from clbench_track.analysis.compare.pools import Pool, hosts_differ
from clbench_track.analysis.compare.verdicts import Judgement, Verdict
from clbench_track.base.names import exact_filter, listed_name, short_commit, short_name
from clbench_track.base.units import count, format_change, some
from clbench_track.stats.intervals import MOST_RUNS

_MOST_ROWS_NAMED = 3
_AFFORDABLE_RUNS = 24


def caveats(base: Pool, new: Pool, judgements: Sequence[Judgement], policy: Policy) -> Iterator[str]:
    if base.machine != new.machine:
        yield (
            f"Warning: the devices differ ({base.machine_title} and {new.machine_title})."
            " Times are shown side by side, and do not fail the gate."
        )
    else:
        yield from _machine_drift(judgements)
        if changed := list(notable_changes(base, new, judgements)):
            yield f"Counters changed that are not gated: {some(changed)}. To gate one, add it to [counters]."
    if new.results[0].is_simulated:
        yield "These times are simulated: they are a model's estimates, and no GPU ran the kernels."
    elif new.results[0].context.get("device_type") == "cpu":
        yield (
            "This verdict is the CPU's, and may not hold on a GPU. To judge a GPU's kernels without one,"
            " give --simulate=h100 (docs/simulation.md)."
        )
    if hosts_differ(base, new) and not new.results[0].is_simulated:
        yield (
            "The sides ran on different cards or hosts, so the intervals allow for what differs between them:"
            " 2% or more, and far more where the host or the power limit sets the time."
            " To see smaller changes, run both sides on one."
        )
    for side, pool in (("BASE", base), ("NEW", new)):
        if len(commits := sorted({short_commit(result.commit) for result in pool.results} - {""})) > 1:
            yield f"{side} pools {len(commits)} commits whose kernels and settings agree: {some(commits)}."
        if is_unverified(pool):
            yield f"{side} ran without verification, so its results may be wrong."
    if not is_unverified(new) and {row.verified for rows in new.rows.values() for row in rows} == {False}:
        yield "NEW's rows are unverified: they were timed, and nothing checked their results."
    yield from _idle_settings(new, judgements, policy)
    if len(base.results) == len(new.results) == 1 and any(row.detectable is not None for row in judgements):
        if all(
            row.spread is None and "noise_percent" not in row.counters for row in new.results[0].rows.values()
        ):
            yield "With a single sample, no significance test is possible: that needs repetitions."
        yield (
            "One process a side cannot measure the drift between processes,"
            " so the intervals allow for an assumed drift, which grows with any noise within each process."
        )
    yield from _sensitivity(judgements)


def is_unverified(pool: Pool) -> bool:
    return any(result.context.get("verified", "").lower() in ("false", "no", "0") for result in pool.results)


def how_to_settle(new: Pool, judgements: Sequence[Judgement]) -> Iterator[str]:
    rows = [row for row in judgements if row.is_open and row.runs_needed]
    if stuck := sum(row.is_open and not row.reading for row in judgements) - len(rows):
        yield (
            f"Even {MOST_RUNS} processes a side would not settle {count(stuck, 'inconclusive row')}:"
            " that needs the interleaved processes of `ab`, a quieter machine, or another --threshold."
        )
    if not rows:
        return
    # One stubborn row must not multiply the cost of settling the others.
    rows = [row for row in rows if (row.runs_needed or 0) <= _AFFORDABLE_RUNS] or rows
    processes = max(row.runs_needed or 0 for row in rows)
    selection = ""
    if (
        len(rows) <= _MOST_ROWS_NAMED
        and len(rows) < len(judgements)
        and not any(r.explains_only for r in judgements)
    ):
        selection = " " + shlex.quote(
            f"--benchmark_filter={exact_filter([listed_name(row.name) for row in rows])}"
        )
    goal = f"To settle {count(len(rows), 'inconclusive row')},"
    if "clbench_format" in new.results[0].context:
        command = f"clbench-track record --runs={processes}{selection}"
        yield f"{goal} run this on both sides and compare the folders: {command}"
    else:
        yield (
            f"{goal} compare two folders of {processes} processes each, one file for each,"
            f" or run: clbench-track ab BASE_EXECUTABLE NEW_EXECUTABLE{selection}"
        )


def _idle_settings(new: Pool, judgements: Sequence[Judgement], policy: Policy) -> Iterator[str]:
    """A misspelt name must not look like a check that passed."""
    judged = {row.reading.counter for row in judgements if row.reading}
    if absent := [gate.name for gate in policy.config.counters if gate.name not in judged]:
        yield f"Warning: no benchmark that ran on both sides has the counter {some(absent)}, of [counters]."
    for accepted in policy.accepted:
        if not any(accepted.covers(row.name) or accepted.covers(row.benchmark) for row in judgements):
            yield f"Warning: no row matches {accepted.pattern.pattern}, from {accepted.source}."
    stated = any(row.verified is not None for rows in new.rows.values() for row in rows)
    if FailOn.UNVERIFIED in policy.fail_on and new.rows and not stated:
        yield "Warning: --fail-on=unverified cannot tell, as NEW does not say whether it checks results."


def _machine_drift(judgements: Sequence[Judgement]) -> Iterator[str]:
    moved = [
        f"{short_name(row.name)} {format_change(row.change)}"
        for row in judgements
        if row.is_ceiling
        and not row.reading
        and row.change
        and row.verdict in (Verdict.SLOWER, Verdict.FASTER)
    ]
    if moved:
        yield f"Warning: the machine has drifted ({some(moved)}), which may explain other changes."


def _sensitivity(judgements: Sequence[Judgement]) -> Iterator[str]:
    gating = (row for row in judgements if not row.is_ceiling and not row.explains_only)
    limits = sorted(row.detectable for row in gating if row.detectable is not None)
    if not limits:
        return
    best, typical, worst = map(format_change, (limits[0], statistics.median(limits), limits[-1]))
    if best == worst:
        yield f"The smallest slowdown that this data could detect is {typical}."
    else:
        yield (
            f"The smallest slowdown that this data could detect is {typical} in the typical row"
            f" ({best} to {worst} over {count(len(limits), 'row')})."
        )

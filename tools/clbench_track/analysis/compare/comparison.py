"""From two sets of results to a `Comparison`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from clbench_track.analysis.compare import whole
from clbench_track.analysis.compare.application import applications
from clbench_track.analysis.compare.judge import judge
from clbench_track.analysis.compare.notes import caveats, how_to_settle, is_unverified
from clbench_track.analysis.compare.outcome import Comparison
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.pools import Pool, make_pools, pair_pools
from clbench_track.analysis.compare.verdicts import Judgement, Section, Side
from clbench_track.base.errors import TrackError
from clbench_track.base.names import short_commit
from clbench_track.base.renames import likely_renames
from clbench_track.results.experiment import differences
from clbench_track.results.model import Result


def compare_results(
    base: Sequence[Result], new: Sequence[Result], policy: Policy, origins: tuple[str, str] = ("BASE", "NEW")
) -> Comparison:
    base_pools, new_pools = make_pools(base, origins[0]), make_pools(new, origins[1])
    pairs = pair_pools(base_pools, new_pools)
    _require_common_rows(pairs, policy)
    sections = []
    for old, young in pairs:
        section = compare_pools(old, young, policy)
        sections.append(replace(section, notes=(*section.notes, *how_to_settle(young, section.judgements))))

    compared = {pool.machine for pair in pairs for pool in pair}
    gone, come = (
        sorted({p.machine_title for p in pools if p.machine not in compared})
        for pools in (base_pools, new_pools)
    )
    notes = [
        f"Only {side} has results for {device}."
        for side, devices in (("BASE", gone), ("NEW", come))
        for device in devices
    ]
    return Comparison(tuple(sections), policy, tuple(notes), device_missing=bool(gone))


def compare_pools(
    base: Pool, new: Pool, policy: Policy, settled: Mapping[str, Judgement] = MappingProxyType({})
) -> Section:
    """`settled` holds verdicts that stand: from an earlier look at fewer runs, or reached without any."""
    renamed = policy.renames(base.rows, new.rows)
    guessed = renamed.keys() - policy.config.renames.between(base.rows, new.rows).keys()
    base = base.renamed(renamed)
    former = {young: old for old, young in renamed.items()}
    judgements = [
        replace(row, base_name=former[row.name]) if row.name in former else row
        for row in judge(base, new, policy, settled)
    ]
    hint = "taken for a rename; say so in [renames] of the --config file, so that its history goes on"
    judgements = [
        replace(row, explanation=(*row.explanation, hint))
        if row.base_name in guessed and hint not in row.explanation
        else row
        for row in judgements
    ]
    apps = applications(base, new)
    return Section(
        _side(base),
        _side(new),
        tuple(judgements),
        differences(base.results[0], new.results[0]),
        (
            *(text for each in apps for text in whole.remarks(each)),
            *caveats(base, new, judgements, policy),
        ),
        devices_differ=base.machine != new.machine,
        doubts=tuple(text for each in apps for text in whole.doubts(each)),
    )


def _require_common_rows(pairs: Sequence[tuple[Pool, Pool]], policy: Policy) -> None:
    common = [name for base, new in pairs for name in base.rows if name in new.rows]
    common += [
        name for base, new in pairs for name in policy.config.renames.between(base.rows, new.rows).values()
    ]
    if any(map(policy.includes, common)):
        return
    if common:
        raise TrackError(
            f"nothing in common: --filter matches no benchmark on both sides, such as {common[0]}"
        )
    holdings = (
        f"{pool.origin} has " + (f"names such as {next(iter(pool.rows))}" if pool.rows else "no benchmarks")
        for pool in pairs[0]
    )
    likely = likely_renames(pairs[0][0].rows, pairs[0][1].rows)
    hints = (f". If {old} is now {young}, say so in [renames]" for old, young in likely.items())
    raise TrackError(f"nothing in common: {', and '.join(holdings)}{next(hints, '')}")


def _side(pool: Pool) -> Side:
    labels, commits = {result.label for result in pool.results}, {result.commit for result in pool.results}
    label, commit = (values.pop() if len(values) == 1 else "" for values in (labels, commits))
    timed = sum(any(row.time_ns is not None for row in result.rows.values()) for result in pool.results)
    return Side(label or pool.origin, pool.device, short_commit(commit), timed, not is_unverified(pool))

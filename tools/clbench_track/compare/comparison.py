"""From two sets of runs to a `Comparison`."""

from collections.abc import Sequence
from dataclasses import replace

from clbench_track.compare.judge import judge
from clbench_track.compare.notes import caveats, how_to_settle
from clbench_track.compare.policy import Policy
from clbench_track.compare.pools import Pool, make_pools, pair_pools
from clbench_track.compare.verdicts import Comparison, Section, Side
from clbench_track.errors import TrackError
from clbench_track.experiment import differences
from clbench_track.model import Run, short_commit


def compare_runs(
    base: Sequence[Run], new: Sequence[Run], policy: Policy, origins: tuple[str, str] = ("BASE", "NEW")
) -> Comparison:
    base_pools, new_pools = make_pools(base, origins[0]), make_pools(new, origins[1])
    pairs = pair_pools(base_pools, new_pools)
    _require_common_rows(pairs, policy)
    sections = []
    for old, young in pairs:
        section = compare_pools(old, young, policy)
        sections.append(replace(section, notes=(*section.notes, *how_to_settle(young, section.judgements))))

    compared = {pool.model for pair in pairs for pool in pair}
    gone, come = (
        sorted({p.device for p in pools if p.model not in compared}) for pools in (base_pools, new_pools)
    )
    notes = [
        f"Only {side} has results for {device or 'an unnamed device'}."
        for side, devices in (("BASE", gone), ("NEW", come))
        for device in devices
    ]
    return Comparison(tuple(sections), tuple(notes), policy.strict, device_missing=bool(gone))


def compare_pools(base: Pool, new: Pool, policy: Policy) -> Section:
    judgements = judge(base, new, policy)
    return Section(
        _side(base),
        _side(new),
        tuple(judgements),
        differences(base.runs[0], new.runs[0]),
        tuple(caveats(base, new, judgements)),
        devices_differ=base.model != new.model,
    )


def _require_common_rows(pairs: Sequence[tuple[Pool, Pool]], policy: Policy) -> None:
    common = [name for base, new in pairs for name in base.rows if name in new.rows]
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
    raise TrackError(f"nothing in common: {', and '.join(holdings)}")


def _side(pool: Pool) -> Side:
    labels, commits = {run.label for run in pool.runs}, {run.commit for run in pool.runs}
    label, commit = (values.pop() if len(values) == 1 else "" for values in (labels, commits))
    return Side(label or pool.origin, pool.device, short_commit(commit), len(pool.runs))

"""Which rows cannot have changed in speed, and so need no timing. In any doubt, a row is timed."""

from clbench_track.base.config import Config
from clbench_track.base.names import listed_name
from clbench_track.results.experiment import Aspect, differences_for_row
from clbench_track.results.model import Result, Row, Status

REASON = "not timed, since the device's work is identical"

# The same work takes another time under other conditions.
_CONDITIONS = Aspect.EXPERIMENT | Aspect.DRIVER | Aspect.CARD | Aspect.TIMING | Aspect.CHECKING


def unchanged_rows(base: Result, new: Result, config: Config) -> set[str]:
    """Takes the two descriptions, and gives names as NEW has them."""
    renamed = config.renames.between(base.rows, new.rows)
    same = set()
    for old in base.rows.values():
        young = new.rows.get(renamed.get(old.name, old.name))
        if young is None or not _same_work(old, young):
            continue
        # A counter that is gated may come from the host's code.
        needs_host = old.host_dependent or young.host_dependent or bool(config.counters)
        if needs_host and not same_host(base, new):
            continue
        if not differences_for_row(young.name, [base], [new], _CONDITIONS):
            same.add(young.name)
    # A filter cannot select one namesake without the others.
    every = {*new.rows, *(renamed.get(name, name) for name in base.rows)}
    timed = set(map(listed_name, every - same))
    return {name for name in same if listed_name(name) not in timed}


def same_host(base: Result, new: Result) -> bool:
    """Whether the two programs are the same, but for their kernels."""
    return bool(base.context.get("host_id")) and base.context["host_id"] == new.context.get("host_id")


def _same_work(old: Row, new: Row) -> bool:
    before, after = ((r.work_id, r.flops, r.bytes, r.items, r.cache, r.status) for r in (old, new))
    return bool(old.work_id) and old.status is Status.OK and before == after

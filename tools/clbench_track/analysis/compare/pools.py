"""Pools results that measure the same thing, and pairs the pools of the two sides."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from clbench_track.base.errors import TrackError
from clbench_track.results.experiment import Aspect, Identity, differences, identity, machine_title
from clbench_track.results.model import Result, Row


@dataclass(frozen=True)
class Pool:
    """Runs of the same kernels with the same settings on one kind of machine."""

    results: tuple[Result, ...]
    origin: str  # the path or revision that the user gave

    @property
    def device(self) -> str:
        return self.results[0].device

    @cached_property
    def machine(self) -> Identity:
        return identity(self.results[0], Aspect.MACHINE)

    @property
    def machine_title(self) -> str:
        return machine_title(self.results[0]) or "an unnamed device"

    @cached_property
    def rows(self) -> dict[str, list[Row]]:
        """Each benchmark's row from every process that has one."""
        rows = defaultdict(list)
        for result in self.results:
            for name, row in result.rows.items():
                rows[name].append(row)
        return dict(rows)

    @cached_property
    def rounds(self) -> dict[str, Result]:
        """Those that `ab` made in lock-step, by the mark that each shares with one on the other side."""
        return {mark: result for result in self.results if (mark := result.context.get("lock_step"))}

    def renamed(self, names: Mapping[str, str]) -> "Pool":
        def rename(result: Result) -> Result:
            rows = (
                replace(row, name=names.get(name, name), part_of=names.get(row.part_of, row.part_of))
                for name, row in result.rows.items()
            )
            return replace(result, rows={row.name: row for row in rows})

        return replace(self, results=tuple(map(rename, self.results))) if names else self


def lock_step_rows(name: str, base: Pool, new: Pool) -> tuple[list[Row], list[Row]] | None:
    """A benchmark's timed rows, round by round, provided that every one has its partner."""
    old, young = (
        {mark: row for mark, result in pool.rounds.items() if (row := result.rows.get(name)) and row.time_ns}
        for pool in (base, new)
    )
    timed = sum(bool(row.time_ns) for pool in (base, new) for row in pool.rows[name])
    if old.keys() != young.keys() or timed != 2 * len(old):
        return None
    return list(old.values()), [young[mark] for mark in old]


def ran_in_lock_step(base: Pool, new: Pool) -> bool:
    return bool(base.rounds.keys() & new.rounds.keys())


def hosts_differ(base: Pool, new: Pool) -> bool:
    """Whether the sides are known to have run on different cards of one model, or in different hosts."""
    for key in ("device_id", "host_name"):
        old, young = ({result.context.get(key, "") for result in pool.results} - {""} for pool in (base, new))
        if old and young:
            return base.machine == new.machine and old != young
    return False


def make_pools(results: Sequence[Result], origin: str) -> list[Pool]:
    """Vendor figures count only where there is nothing else, and a copy of a result counts once."""
    groups: dict[Hashable, list[Result]] = defaultdict(list)
    for result in [result for result in results if not result.is_vendor] or results:
        group = groups[identity(result, Aspect.POOL)]
        run_id = result.context.get("run_id")
        if not (
            run_id and any(other.context == result.context and other.rows == result.rows for other in group)
        ):
            group.append(result)
    return [Pool(tuple(group), origin) for group in groups.values()]


def pair_pools(base: list[Pool], new: list[Pool]) -> list[tuple[Pool, Pool]]:
    """Pairs by machine. With none in common, a side's only pool meets each of the other's."""
    shared = sorted({pool.machine for pool in base} & {pool.machine for pool in new})
    if shared:
        return [pair for own in shared for pair in _pair_on_device(_on(own, base), _on(own, new))]
    for side in (base, new):
        for pool in side:
            _require_one(_on(pool.machine, side))
    if len(base) > 1 and len(new) > 1:
        raise TrackError(
            f"nothing in common: BASE has {_devices(base)}, and NEW has {_devices(new)}."
            " To see two of them side by side, name their folders."
        )
    return [(old, young) for old in base for young in new]


def _pair_on_device(base: list[Pool], new: list[Pool]) -> list[tuple[Pool, Pool]]:
    """Several pools a side, such as a cold and a warm one, pair up if their settings match one to one."""
    for aspects in (Aspect.EXPERIMENT | Aspect.DRIVER, Aspect.EXPERIMENT):
        old, young = ({identity(pool.results[0], aspects): pool for pool in side} for side in (base, new))
        if old.keys() == young.keys() and len(old) == len(base) == len(new):
            return [(pool, young[key]) for key, pool in old.items()]
    return [(_require_one(base), _require_one(new))]


def _require_one(pools: list[Pool]) -> Pool:
    if len(pools) > 1:
        first, second = pools[0].results[0], pools[1].results[0]
        raise TrackError(
            f"{pools[0].origin} mixes results that cannot be pooled: {first.path} and {second.path}"
            f" differ in {'; '.join(differences(first, second)) or 'kernel source'}."
            " Name a folder that holds one commit with one set of settings."
        )
    return pools[0]


def _on(machine: Identity, pools: list[Pool]) -> list[Pool]:
    return [pool for pool in pools if pool.machine == machine]


def _devices(pools: list[Pool]) -> str:
    return "; ".join(pool.machine_title for pool in pools)

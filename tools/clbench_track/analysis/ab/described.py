"""What the two sides say of their rows before any is run."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from clbench_track.analysis.ab.contest import require_one_device
from clbench_track.analysis.ab.rounds import Round
from clbench_track.base.units import some
from clbench_track.results.model import Result, Status
from clbench_track.subjects.side_by_side import side_by_side
from clbench_track.subjects.subject import Subject

_MOST_MEMORY = 0.8  # the share of it that both sides may hold together


class Described(NamedTuple):
    base: Result
    new: Result

    @property
    def same_host(self) -> bool:
        """Whether the two programs are the same, but for their kernels."""
        old, young = (side.context.get("host_id") for side in self)
        return bool(old) and old == young

    @property
    def changed_kernels(self) -> set[str]:
        old, young = (side.prefixed("kernel.").items() for side in self)
        return {file for file, _ in old ^ young}

    @property
    def too_large(self) -> set[str]:
        """The rows that the two sides cannot hold in memory at once."""
        rows = [row for side in self for row in side.rows.values()]
        return {row.name for row in rows if 2 * row.counters.get("memory_share", 0) > _MOST_MEMORY}

    @property
    def unseen_edits(self) -> tuple[str, ...]:
        """A skipped row states no kernel files, so it is taken to have those in its family's folder."""
        rows = self.new.rows.values()
        skipped, others = (
            {file for row in rows if (row.status is Status.SKIPPED) is wanted for file in row.kernels}
            for wanted in (True, False)
        )
        unseen = sorted((skipped - others) & self.changed_kernels)
        return (f"{some(unseen)} changed, which only rows that are skipped here may use",) * bool(unseen)

    def skips(self, name: str) -> bool:
        return all(name in side.rows and side.rows[name].status is Status.SKIPPED for side in self)

    def only(self, names: Collection[str]) -> Round:
        """It can stand for a round of rows that have no time."""
        base, new = (replace(side, rows={name: side.rows[name] for name in names}) for side in self)
        return base, new


def describe(base: Subject, new: Subject, with_rows: bool) -> tuple[Result | None, Result | None]:
    """Without its rows a side compiles nothing, and only says what program it is."""
    old, young = side_by_side(
        lambda side, manner: side.describe(side.names if with_rows else (), manner), (base, new)
    )
    if old and young:
        require_one_device(old, young)
    return old, young

"""One round: a process of each side on the same rows, in lock-step or in turn."""

import random
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clbench_track.ab import lock_step
from clbench_track.errors import TrackError
from clbench_track.model import Run
from clbench_track.output import tell
from clbench_track.read import to_run
from clbench_track.read.document import Document
from clbench_track.record import store
from clbench_track.runner.measure import Measurer
from clbench_track.runner.progress import step

KEPT_FOLDERS = ("base", "new")


@dataclass(frozen=True)
class Side:
    measurer: Measurer
    renamed: Mapping[str, str]  # from its names to NEW's, where they differ

    def common_name(self, name: str) -> str:
        return self.renamed.get(name, name)

    @property
    def names(self) -> list[str]:
        return [self.common_name(name) for name in self.measurer.names]


@dataclass
class Contest:
    sides: tuple[Side, Side]
    keep: Path | None
    generator: random.Random
    in_lock_step: bool
    can_omit_ceilings: bool
    too_large: Collection[str]  # rows that the two sides cannot hold in memory at once

    def play(self, names: Collection[str], number: int, deadline: float) -> tuple[Run, Run]:
        try:
            documents = self._measure(names, number, deadline)
        except TrackError:
            if number > 1 or not self.in_lock_step:
                raise
            # A wrapper such as ssh or docker does not hand the socket on. Any other fault will come again.
            self.in_lock_step = False
            documents = self._measure(names, number, deadline)
            tell("Warning: --turns fails, perhaps because of a wrapper, so whole processes alternate.")
        if self.in_lock_step:
            pairing = {"lock_step": f"{secrets.token_hex(8)}-{number}"}
            documents = [replace(document, context=document.context | pairing) for document in documents]
        return as_round(documents, self.keep)

    def _measure(self, names: Collection[str], number: int, deadline: float) -> list[Document]:
        chosen = [[n for n in side.measurer.names if side.common_name(n) in names] for side in self.sides]
        finished = [0, 0]

        def player(index: int, show: Callable[[int], None]) -> lock_step.Player:
            def on_progress(rows: int) -> None:
                finished[index] = rows
                show(sum(finished) * len(names) // sum(map(len, chosen)))

            side = self.sides[index]
            suite = side.measurer.suite
            if self.in_lock_step:
                suite = replace(suite.in_order(), takes_turns=True)
            # No verdict rests on a row's share of its ceiling, but a report of kept files shows it.
            if self.can_omit_ceilings and (number > 1 or not self.keep):
                suite = replace(suite, flags=(*suite.flags, "--no-ceilings"))
            turns = side.measurer.measurement(suite, chosen[index], on_progress, deadline)
            return lock_step.Player(turns, chosen[index], side.common_name)

        with step(f"Round {number}", len(names), fleeting=True) as show:
            players = player(0, show), player(1, show)
            lock_step.play(*players, self.too_large, self.generator)
        return [each.result for each in players if each.result]


def as_round(documents: Sequence[Document], keep: Path | None) -> tuple[Run, Run]:
    base, new = (
        to_run(store.save(document, keep / folder) if keep else Path(folder), document)
        for document, folder in zip(documents, KEPT_FOLDERS, strict=True)
    )
    require_one_device((base, new))
    return base, new


def require_one_device(runs: Sequence[Run]) -> None:
    for key in ("device", "device_id"):
        old, young = (run.context.get(key) for run in runs)
        if old and young and old != young:
            chooser = "the application must" if runs[0].context.get("source") == "profile" else "--device can"
            raise TrackError(
                f"BASE and NEW ran on different devices ({old} and {young}); {chooser} choose one"
            )

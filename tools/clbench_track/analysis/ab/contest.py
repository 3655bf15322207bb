"""One round: a process of each side on the same rows, in lock-step, in turn or in company."""

import random
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from clbench_track.analysis.ab import lock_step
from clbench_track.analysis.ab.rounds import Round
from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell
from clbench_track.base.progress import step, summed
from clbench_track.results.document import Document
from clbench_track.results.model import Result
from clbench_track.results.read.files import to_result
from clbench_track.storage.folders import save
from clbench_track.subjects.side_by_side import at_once
from clbench_track.subjects.subject import Manner, Subject, without_turns

KEPT_FOLDERS = ("base", "new")


class NoBaselineError(TrackError):
    """`reason` is published, so it has only our own words. `cause` may quote the project's output."""

    def __init__(self, reason: str, cause: object) -> None:
        super().__init__(cause)
        self.reason = reason


@dataclass(frozen=True)
class Contest:
    subjects: tuple[Subject, Subject]
    titles: tuple[str, str]
    renamed: Mapping[str, str]  # from BASE's names to NEW's, where they differ
    manner: Manner
    too_large: Collection[str]  # rows that the two sides cannot hold in memory at once
    keep: Path | None
    generator: random.Random
    title: str = "Round"

    def fitted_to(self, described: Result, too_large: Collection[str]) -> Self:
        """On a GPU, two live processes disturb each other more than the machine disturbs them in turn."""
        takes_turns = described.context.get("device_type") == "cpu"
        return replace(self, manner=replace(self.manner, takes_turns=takes_turns), too_large=too_large)

    def play(self, names: Collection[str], number: int, deadline: float) -> Round:
        """`names` are as NEW has them."""
        documents = self._measure(names, number, deadline)
        if any(subject.failure for subject in self.subjects):
            documents = self._only_the_failure(documents[0], documents[1], is_first=number == 1)
        if self.manner.takes_turns:
            pairing = {"lock_step": f"{secrets.token_hex(8)}-{number}"}
            documents = [replace(document, context=document.context | pairing) for document in documents]
        base, new = (kept(document, side, self.keep) for side, document in enumerate(documents))
        require_one_device(base, new)
        return base, new

    def _measure(self, names: Collection[str], number: int, deadline: float) -> list[Document]:
        renames: tuple[Mapping[str, str], ...] = self.renamed, {}
        chosen = [
            [name for name in subject.names if renamed.get(name, name) in names]
            for subject, renamed in zip(self.subjects, renames, strict=True)
        ]
        manner = self.manner
        # No verdict rests on a row's share of its ceiling, but a report of kept files shows it.
        if number == 1 and self.keep:
            manner = replace(manner, has_ceilings=True)

        with step(f"{self.title} {number}", len(names), fleeting=True) as show:
            shows = summed(lambda rows: show(rows * len(names) // sum(map(len, chosen))), 2)
            sides = [self.subjects[i].measurement(chosen[i], manner, deadline, shows[i]) for i in range(2)]
            if manner.company:
                return at_once(without_turns, sides)
            base, new = map(lock_step.Player, sides, chosen, renames)
            lock_step.play(base, new, self.too_large, self.generator)
        return [each.document for each in (base, new) if each.document]

    def _only_the_failure(self, base: Document, new: Document, is_first: bool) -> list[Document]:
        """What a subject did before it failed as a whole says nothing of its speed."""
        old, young = (subject.failure for subject in self.subjects)
        if old:
            cause = f"{self.titles[0]} gives nothing to compare with: {old}"
            if young:
                raise TrackError(f"{cause}\n{self.titles[1]} fails too: {young}")
            raise NoBaselineError("does not run", cause) if is_first else TrackError(cause)
        tell(f"{self.titles[1]} fails: {young}")
        failed = new.failures()
        # One that died early has named no device.
        return [
            Document(base.context | each.context, [row for row in each.entries if row["name"] in failed])
            for each in (base, new)
        ]


def kept(document: Document, side: int, keep: Path | None) -> Result:
    folder = Path(KEPT_FOLDERS[side])
    return to_result(document, save(document, keep / folder) if keep else folder)


def require_one_device(base: Result, new: Result) -> None:
    for key in ("device", "device_id"):
        old, young = base.context.get(key), new.context.get(key)
        if old and young and old != young:
            chooser = "the application must" if base.context.get("source") == "profile" else "--device can"
            raise TrackError(
                f"BASE and NEW ran on different devices ({old} and {young}); {chooser} choose one"
            )

"""From two revisions of an application to a verdict on each row. It always runs whole."""

import math
import random
import tempfile
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from clbench_track.ab.no_baseline import NoBaselineError
from clbench_track.ab.rounds import Limits, Round, judge_rounds, run_rounds
from clbench_track.ab.sides import as_round
from clbench_track.compare.policy import Policy
from clbench_track.compare.verdicts import Section
from clbench_track.errors import TrackError
from clbench_track.output import tell
from clbench_track.read.document import Document
from clbench_track.runner.application import Application
from clbench_track.runner.progress import step


class _FailureError(Exception):
    """NEW has failed, which settles the gate. A part of a run says nothing of speed."""

    def __init__(self, last: Round) -> None:
        self.last = last


@dataclass(frozen=True)
class ApplicationTrial:
    sides: tuple[Application, Application]
    titles: tuple[str, str]
    policy: Policy
    limits: Limits
    keep: Path | None

    def run(self) -> Section:
        with tempfile.TemporaryDirectory(prefix="clbench-track-") as caches:

            def play(names: Collection[str], number: int, deadline: float) -> Round:
                with step(f"Round {number}", len(names), fleeting=True):
                    return as_round(self._measure(Path(caches), deadline), self.keep)

            try:
                tell("Running each side once, to fill its caches")
                first = as_round(self._measure(Path(caches), is_first=True), None)
                names = {name for run in first for name in run.rows}
                return run_rounds(play, names, self.titles, self.policy, self.limits)
            except _FailureError as failure:
                return judge_rounds([failure.last], self.titles, self.policy, {})

    def _measure(self, caches: Path, deadline: float = math.inf, is_first: bool = False) -> list[Document]:
        order = random.sample((0, 1), 2)
        results = {side: self.sides[side].measure(caches / str(side), deadline) for side in order}
        (base, base_failure), (new, new_failure) = results[0], results[1]
        if base_failure:
            cause = f"{self.titles[0]} gives nothing to compare with: {base_failure}"
            if new_failure:
                raise TrackError(f"{cause}\n{self.titles[1]} fails too: {new_failure}")
            raise NoBaselineError("does not run", cause) if is_first else TrackError(cause)
        if new_failure:
            tell(f"{self.titles[1]} fails: {new_failure}")
            failed = [entry for entry in new.entries if entry.get("error_occurred")]
            same = [entry for entry in base.entries if entry["name"] == failed[0]["name"]]
            # One that died early has named no device.
            new = replace(new, context=base.context | new.context, entries=failed)
            raise _FailureError(as_round([replace(base, entries=same), new], self.keep))
        return [base, new]

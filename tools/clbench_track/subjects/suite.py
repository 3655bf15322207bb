"""Any Google Benchmark program. A crash or a hang costs one row, and a new process runs the rest."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from clbench_track.base.output import tell
from clbench_track.base.process import Ending
from clbench_track.results.document import Document, Entry, name_of
from clbench_track.results.scrub import scrub
from clbench_track.results.writer import failed_entry
from clbench_track.subjects.subject import Invocation, Manner, Progress, Subject, Turns


@dataclass
class Stint:
    """What one process got done."""

    asked: Sequence[str]
    context: dict[str, Any] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    is_complete: bool = False
    current: str | None = None  # the case that it had started last, if it says
    ending: Ending = field(default_factory=lambda: Ending(0))


class Suite(Subject):
    """Never retries a benchmark that has failed, so that a hang costs its time limit only once."""

    def __init__(self, invocation: Invocation, names: Iterable[str], context: dict[str, Any]) -> None:
        self.invocation = invocation
        self.names = list(dict.fromkeys(names))
        self._context = context  # for a result in which no process got as far as giving one
        self._failed: dict[str, str] = {}

    @abstractmethod
    def _run(
        self, names: Sequence[str], manner: Manner, deadline: float, on_progress: Progress
    ) -> Turns[Stint]:
        """One process, on `names` or on as many of the first as it can be given."""

    def measurement(
        self, names: Sequence[str], manner: Manner, deadline: float, on_progress: Progress
    ) -> Turns[Document]:
        entries: list[Entry] = []
        for name in filter(self._failed.__contains__, names):
            _append(entries, [failed_entry(name, self._failed[name])])
        remaining = [name for name in names if name not in self._failed]
        context, one_by_one = dict[str, Any](), False

        def report(finished: int) -> None:
            on_progress(len(names) - len(remaining) + finished)

        while remaining:
            stint = yield from self._run(remaining[:1] if one_by_one else remaining, manner, deadline, report)
            context = stint.context | context  # later processes only add keys, such as ceilings
            if culprit := self._blame(stint):
                manner = replace(manner, has_ceilings=manner.has_ceilings and culprit in stint.asked)
            # Where nothing says which benchmark it was, a process for each will show it.
            one_by_one = one_by_one if stint.is_complete else not culprit
            _append(entries, stint.entries)
            self._failed = Document({}, stint.entries).failures() | self._failed
            finished = set(stint.asked if stint.is_complete else map(name_of, stint.entries))
            remaining = [name for name in remaining if name not in finished]
        on_progress(len(names))
        now = datetime.now(UTC).isoformat(timespec="seconds")
        context = context or {k: v for k, v in self._context.items() if k != "run_id"} | {"date": now}
        self._context = context
        return scrub(Document(context, entries), self.invocation.flags)

    def code_digest(self, commit: str, document: Document) -> str:
        with self.invocation.executable.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _blame(self, stint: Stint) -> str | None:
        """The benchmark that ended the process early, if that is known. It gets a failed row."""
        if stint.is_complete:
            if stint.ending.status not in (0, 1):
                tell(f"Warning: the process {stint.ending.describe()} after its last benchmark.")
            return None
        culprit = stint.current
        if culprit is None or culprit in self._failed:
            if len(stint.asked) > 1:
                return None
            culprit = stint.asked[0]
        if culprit not in Document({}, stint.entries).failures():
            cause = f"the process {stint.ending.describe()} before this benchmark finished"
            if stint.ending.status is None:
                cause = f"hung: no result in {self.invocation.stall_limit:g} s, so the process was killed"
            stint.entries = [entry for entry in stint.entries if name_of(entry) != culprit]
            _append(stint.entries, [failed_entry(culprit, cause)])
        return culprit


def _append(entries: list[Entry], more: list[Entry]) -> None:
    """Each process numbers its families from zero, and Google Benchmark's own tools sort by that number."""
    indexes = (entry.get("family_index") for entry in entries)
    offset = 1 + max((index for index in indexes if isinstance(index, int)), default=-1)
    for entry in more:
        index = entry.get("family_index")
        entries.append(entry | {"family_index": index + offset} if isinstance(index, int) else entry)

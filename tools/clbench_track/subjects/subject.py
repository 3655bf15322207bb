"""The one interface to all that can be measured."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

from clbench_track.results.document import Document
from clbench_track.results.model import Result, Row
from clbench_track.subjects.company import Company

_Value = TypeVar("_Value")


class OutOfTimeError(Exception):
    """The caller's deadline has passed. The subject is not at fault."""


class CrowdedOutError(Exception):
    """A process that has company could not open its device."""


@dataclass(frozen=True)
class Script:
    """An application, as the configuration's `command` gives it."""

    shell_lines: Mapping[str, str]  # by name
    fingerprint: Mapping[str, str]  # of those and their arguments, as the user gave them
    layer: Path
    preload: bool
    check: str = ""
    timeout: float | None = None  # for one command
    times_cold_builds: bool = False  # in every measurement, and not only once
    tree: Path | None = None  # the revision's copy, where it is worth knowing which of its files are opened


@dataclass(frozen=True)
class Invocation:
    """How to start a subject."""

    executable: Path
    flags: tuple[str, ...]
    device: str | None
    name_filter: str | None
    stall_limit: float  # seconds without progress, after which a process counts as hung
    folder: Path | None = None  # where it runs; None for the current one
    script: Script | None = None  # runs in place of the executable

    @property
    def simulates(self) -> bool:
        return any(flag.partition("=")[0] == "--simulate" for flag in self.flags)

    def argv(self, *more: str) -> list[str]:
        """Adds none of clbench's own flags unasked, so that any Google Benchmark program runs."""
        chosen = {"--device": self.device, "--benchmark_filter": self.name_filter}
        given = [f"{flag}={value}" for flag, value in chosen.items() if value is not None]
        return [str(self.executable.absolute()), *self.flags, *given, *more]


@dataclass(frozen=True)
class Manner:
    """How to measure. Only a program on the harness can depart from the defaults."""

    takes_turns: bool = False
    settles: bool = True  # waits for a GPU's power limit, which makes it slower but far steadier
    has_ceilings: bool = True
    is_brief: bool = False  # a few runs of each row, which give only a rough time
    only_checks: bool = False  # no timed run at all, for the rows of `Subject.awkward`
    company: Company | None = None  # other processes that use the device meanwhile


class Turn(NamedTuple):
    """Where a process sleeps: before it sets up `case` or, with none, before a timed run."""

    case: str | None
    wanted: bool  # whether it would make that run if it were alone


# A measurement that is suspended at each turn. Whoever drives it answers whether to go on with the row.
Turns: TypeAlias = Generator[Turn, bool, _Value]
Progress: TypeAlias = Callable[[int], None]  # takes the number of rows that have finished


class Subject(ABC):
    names: list[str]  # of the selected rows, in the order in which they run
    is_on_harness = False
    awkward: Sequence[Row] = ()  # further rows, on shapes that are only checked; known once it is described
    failure = ""  # set once a fault has spoilt all its rows, so that it can be measured no more

    def describe(self, names: Sequence[str], manner: Manner) -> Result | None:
        """Those rows without times, if it can tell what they do without running them."""
        return None

    @abstractmethod
    def measurement(
        self, names: Sequence[str], manner: Manner, deadline: float, on_progress: Progress
    ) -> Turns[Document]:
        """A result with a row for each of `names`, and no host name or local path in it.

        Nothing runs until it is driven. It raises OutOfTimeError at the deadline.
        """

    @abstractmethod
    def code_digest(self, commit: str, document: Document) -> str:
        """Tells apart code that `commit` does not, since that is dirty or unknown."""

    def measure(self, on_progress: Progress) -> Document:
        """All its rows, in the default manner."""
        return without_turns(self.measurement(self.names, Manner(), math.inf, on_progress))


def without_turns(turns: Turns[_Value]) -> _Value:
    try:
        turn = next(turns)
    except StopIteration as end:
        value: _Value = end.value
        return value
    raise AssertionError(f"a process that takes no turns stopped at {turn}")

"""The commands of one traced run."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TracedCommand:
    """Times are nanoseconds on the device's clock."""

    name: str
    lane: int
    queued: int
    submitted: int
    start: int
    end: int
    waits: tuple[int, ...] = ()  # its wait list, as indexes of earlier commands
    follows: int | None = None  # the command ahead of it, where its queue is in order

    @property
    def dependencies(self) -> tuple[int, ...]:
        return self.waits if self.follows is None else (*self.waits, self.follows)


@dataclass(frozen=True)
class TracedRun:
    """One run of one benchmark. It has at least one command."""

    name: str
    device: str
    lanes: tuple[str, ...]
    commands: tuple[TracedCommand, ...]  # in the order of enqueueing
    median_ns: float | None = None  # of its row's timed runs, which do not include this one

    @property
    def start(self) -> int:
        return min(command.start for command in self.commands)

    @property
    def duration(self) -> int:
        return max(command.end for command in self.commands) - self.start

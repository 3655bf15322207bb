"""One process of a benchmark executable, watched through the result file that it keeps rewriting."""

import re
import socket
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clbench_track.errors import Exit, TrackError
from clbench_track.read import read_document
from clbench_track.read.document import Entry
from clbench_track.runner.process import Ending, start
from clbench_track.runner.suite import Suite
from clbench_track.runner.turns import Turns, relay

_RUN_NAME = re.compile(rb'"run_name": ?"(.*?)",')


class OutOfTimeError(Exception):
    """The caller's deadline passed; the benchmark is not at fault."""


@dataclass(frozen=True)
class Attempt:
    ending: Ending
    context: dict[str, Any]
    entries: list[Entry]
    garbled: bool  # it left a file that cannot be read, so how far it got is unknown


def attempt(
    suite: Suite, name_filter: str | None, deadline: float, on_progress: Callable[[int], None]
) -> Turns[Attempt]:
    ours, theirs = socket.socketpair()
    with ours, theirs, tempfile.TemporaryDirectory(prefix="clbench-track-") as folder:
        results = Path(folder) / "results.json"
        watcher = _Watcher(results, suite.stall_limit, deadline, on_progress)
        inherit = [theirs.fileno()] if suite.takes_turns else []
        flags = [f"--benchmark_out={results}", "--benchmark_out_format=json"]
        command = suite.command(name_filter, *flags, *(f"--turns={number}" for number in inherit))
        with start(
            command, folder=suite.folder, merge_output=True, inherit=inherit, scratch=[folder]
        ) as child:
            theirs.close()
            # Something that the process started may outlive it, and hold the socket open.
            yield from relay(ours, lambda: child.process.poll() is None and watcher(), watcher.wake)
            ending = child.finish(watcher)
        if ending.status == Exit.BAD_INPUT:
            raise TrackError(f"{suite.executable} {ending.describe()}:\n{ending.last_words(4)}".rstrip(":\n"))
        try:
            document = read_document(results)
        except TrackError as error:
            if ending.status == 0:
                cause = str(error).removeprefix(f"{results}: ")
                raise TrackError(
                    f"{suite.executable} wrote no usable results to {results}: {cause}"
                ) from None
            return Attempt(ending, {}, [], garbled=results.exists())
        return Attempt(ending, document.context, document.entries, garbled=False)


class _Watcher:
    """Says whether to keep waiting. It does little, since it shares the CPU with the benchmark."""

    def __init__(
        self, results: Path, stall_limit: float, deadline: float, on_progress: Callable[[int], None]
    ):
        self._results, self._stall_limit, self._deadline = results, stall_limit, deadline
        self._on_progress = on_progress
        self._written = 0
        self._last_progress = time.monotonic()

    def __call__(self) -> bool:
        now = time.monotonic()
        if now > self._deadline:
            raise OutOfTimeError
        if self._results.exists() and (written := self._results.stat().st_mtime_ns) != self._written:
            self._written, self._last_progress = written, now
            self._on_progress(len(set(_RUN_NAME.findall(self._results.read_bytes()))))
        return now - self._last_progress < self._stall_limit

    def wake(self) -> None:
        """The process has slept until its turn, which is no sign of a hang."""
        self._last_progress = time.monotonic()
        self()

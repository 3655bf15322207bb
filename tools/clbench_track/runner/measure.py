"""Measures a list of benchmarks once, carrying on in a new process after each crash or hang."""

import math
import signal
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any

from clbench_track.filters import exact_filter
from clbench_track.output import tell
from clbench_track.read.document import Document, Entry
from clbench_track.runner.attempt import Attempt, attempt
from clbench_track.runner.scrub import scrub
from clbench_track.runner.suite import Suite
from clbench_track.runner.turns import Turns, without_turns

_LONGEST_FILTER = 16_000  # characters; C++ regex libraries give up on much more
_MOST_ROWS_KEPT_CURRENT = 50  # clbench rewrites a longer file only from time to time


class Measurer:
    """Never retries a benchmark that has failed, so that a hang costs its time limit only once."""

    def __init__(self, suite: Suite, names: Sequence[str] = ()) -> None:
        """`names` saves asking for them, where the caller knows what the suite selects."""
        self.suite = suite
        self.names = list(dict.fromkeys(names)) or suite.list_names()
        self._failed: dict[str, str] = {}
        self._last_context: dict[str, Any] = {}

    def measure(self, names: Sequence[str], on_progress: Callable[[int], None]) -> Document:
        """A result with a row for each of `names`, and with no host name or local path in it."""
        return without_turns(self.measurement(self.suite, names, on_progress, math.inf))

    def measurement(
        self, suite: Suite, names: Sequence[str], on_progress: Callable[[int], None], deadline: float
    ) -> Turns[Document]:
        """The same, for a variant of the suite, which may take turns. Nothing runs until it is driven."""
        entries: list[Entry] = []
        for name in filter(self._failed.__contains__, names):
            _append(entries, [_failure(name, f"{self._failed[name]} (in an earlier run)")])
        remaining = [name for name in names if name not in self._failed]
        context, one_by_one = dict[str, Any](), False

        def report(finished: int) -> None:
            on_progress(len(names) - len(remaining) + finished)

        while remaining:
            batch = remaining[:1] if one_by_one else _batch(remaining, self.names)
            name_filter = suite.name_filter if batch == self.names else exact_filter(batch)
            result = yield from attempt(suite, name_filter, deadline, report)
            context = result.context | context  # later processes only add keys, such as ceilings
            _append(entries, result.entries)
            finished = {_name(entry) for entry in result.entries}
            unfinished = [name for name in batch if name not in finished]
            if unfinished and result.ending.status == 0 and "clbench_format" not in result.context:
                finished.update(unfinished)  # all went well, so those lines of its listing were no names
            # The first unfinished benchmark is the culprit only if they ran in order and the file is whole.
            elif unfinished and len(batch) > 1 and suite != suite.in_order():
                suite = suite.in_order()
            elif unfinished and len(batch) > 1 and result.garbled:
                one_by_one = True
            elif (
                unfinished
                and not _stopped_after_its_own_report(result, batch)
                and not _may_lag(result, batch)
            ):
                _append(entries, [_failure(unfinished[0], _cause(result, suite))])
                finished.add(unfinished[0])
            elif not unfinished and result.ending.status not in (0, 1):
                tell(f"Warning: the process {result.ending.describe()} after its last benchmark.")
            remaining = [name for name in remaining if name not in finished]
        on_progress(len(names))
        failed = {_name(e): str(e.get("error_message")) for e in entries if e.get("error_occurred")}
        self._failed = failed | self._failed
        self._last_context = context or self._stand_in_context()
        return scrub(Document(self._last_context, entries, lambda _: 1), suite.flags)

    def _stand_in_context(self) -> dict[str, Any]:
        known = self._last_context or self.suite.presumed_context()
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return {key: value for key, value in known.items() if key != "run_id"} | {"date": now}


def _stopped_after_its_own_report(result: Attempt, batch: list[str]) -> bool:
    """After a fault that it can catch, clbench writes the failed row and exits without running the rest."""
    last = result.entries[-1] if result.entries else {}
    return result.ending.status == 1 and bool(last.get("error_occurred")) and _name(last) in batch


def _may_lag(result: Attempt, batch: list[str]) -> bool:
    """Whether more may have finished than the file says. If so, the next process will show the culprit."""
    no_last_word = result.ending.status in (-signal.SIGKILL, 128 + signal.SIGKILL)
    long = len(result.entries) >= _MOST_ROWS_KEPT_CURRENT
    return no_last_word and long and any(_name(entry) in batch for entry in result.entries)


def _cause(result: Attempt, suite: Suite) -> str:
    if result.ending.status is None:
        return f"hung: no result in {suite.stall_limit:g} s, so the process was killed"
    return f"the process {result.ending.describe()} before this benchmark finished"


def _batch(remaining: list[str], every: list[str]) -> list[str]:
    if remaining == every:
        return remaining  # the user's own filter selects these
    lengths = accumulate(len(name) + 1 for name in remaining)
    return remaining[: max(sum(length <= _LONGEST_FILTER for length in lengths), 1)]


def _append(entries: list[Entry], more: list[Entry]) -> None:
    """Each process numbers its families from zero, and Google Benchmark's own tools sort by that number."""
    offset = 1 + max(
        (e["family_index"] for e in entries if isinstance(e.get("family_index"), int)), default=-1
    )
    for entry in more:
        index = entry.get("family_index")
        entries.append(entry | {"family_index": index + offset} if isinstance(index, int) else entry)


def _name(entry: Entry) -> str:
    return str(entry.get("run_name") or entry.get("name"))


def _failure(name: str, message: str) -> Entry:
    """A failed row as Google Benchmark writes one."""
    return {
        "name": name,
        "family_index": 0,
        "per_family_instance_index": 0,
        "run_name": name,
        "run_type": "iteration",
        "repetitions": 1,
        "repetition_index": 0,
        "threads": 1,
        "error_occurred": True,
        "error_message": message,
        "iterations": 0,
        "real_time": 0.0,
        "cpu_time": 0.0,
        "time_unit": "ns",
    }

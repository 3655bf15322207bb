"""An ordinary OpenCL application, as `record` and `ab` run it: the configuration's `command`."""

import math
import shlex
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from clbench_track.errors import TrackError
from clbench_track.profile.journal import commands_so_far, read_journals
from clbench_track.profile.layer import layer_environment
from clbench_track.profile.result import failure_of, make_document
from clbench_track.read.document import Document, Entry
from clbench_track.runner.attempt import OutOfTimeError
from clbench_track.runner.process import start
from clbench_track.runner.scrub import scrub

_LAST_LINES = 8


@dataclass(frozen=True)
class Application:
    command: str  # for sh
    flags: tuple[str, ...]  # further arguments
    fingerprint: Mapping[str, str]  # of those two, as the user gave them
    folder: Path
    layer: Path
    preload: bool
    selects: Callable[[str], bool]
    stall_limit: float  # seconds with no OpenCL command, after which it counts as hung
    device: str  # what it must run on, as --device says it; empty for any

    def measure(self, cache: Path, deadline: float = math.inf) -> tuple[Document, str]:
        """One run and, if it failed, why. Runs of different code must not share `cache`."""
        arguments = shlex.join(self.flags)
        with tempfile.TemporaryDirectory(prefix="clbench-track-", ignore_cleanup_errors=True) as folder:
            environment = layer_environment(self.layer, Path(folder), self.preload)
            # NVIDIA's driver knows a cached program by its text and options, and misses an edited header.
            environment["CUDA_CACHE_PATH"] = str(cache)
            command = ["sh", "-c", f"{self.command.strip()} {arguments}"]
            with start(
                command, folder=self.folder, environment=environment, merge_output=True, scratch=[folder]
            ) as child:
                ending = child.finish(_Watcher(Path(folder), self.stall_limit, deadline))
            document = make_document(read_journals(Path(folder)), ending, self.fingerprint)
        self._require_device(document.context)
        failure = failure_of(document)
        document = replace(document, entries=self._selected(document.entries))
        return scrub(document, self.flags), failure and f"{failure}\n{ending.last_words(_LAST_LINES)}".strip()

    def _require_device(self, context: dict[str, Any]) -> None:
        """We cannot choose for the application, but a broken driver must not pass unseen."""
        wanted = self.device.lower()
        keys = ["device_type"] if wanted in ("gpu", "cpu") else ["device", "board", "platform"]
        if "device" in context and not any(wanted in context[key].lower() for key in keys):
            raise TrackError(
                f"the application ran on {context['device']} ({context['device_type']}), and --device asks"
                f" for {self.device}. Check its driver, and how the application chooses a device."
            )

    def _selected(self, entries: list[Entry]) -> list[Entry]:
        chosen = [entry for entry in entries if self.selects(entry["name"]) or entry.get("error_occurred")]
        if not chosen:
            raise TrackError(f"--filter matches none of the application's rows, such as {entries[1]['name']}")
        return chosen


class _Watcher:
    """Says whether to keep waiting."""

    def __init__(self, journals: Path, stall_limit: float, deadline: float) -> None:
        self._journals, self._stall_limit, self._deadline = journals, stall_limit, deadline
        self._commands, self._last_progress = 0, time.monotonic()

    def __call__(self) -> bool:
        if (now := time.monotonic()) > self._deadline:
            raise OutOfTimeError
        if (commands := commands_so_far(self._journals)) != self._commands:
            self._commands, self._last_progress = commands, now
        return now - self._last_progress < self._stall_limit

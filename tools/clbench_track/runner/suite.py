"""A benchmark executable with its flags, and what it says about itself."""

import json
import re
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from clbench_track.errors import TrackError
from clbench_track.runner.process import Ending, start

Device = dict[str, Any]

_SHUFFLE = "--benchmark_enable_random_interleaving"
_NO_NAME = "^$"
_NO_MATCH = "Failed to match any benchmarks"  # Google Benchmark says this, and exits 0


@dataclass(frozen=True)
class Suite:
    executable: Path
    flags: tuple[str, ...]
    device: str | None
    name_filter: str | None
    stall_limit: float  # seconds with no benchmark finished, after which the process counts as hung
    takes_turns: bool = False  # whether its processes run under --turns
    folder: Path | None = None  # where they run; None for the current one

    def command(self, name_filter: str | None, *more: str) -> list[str]:
        """Adds none of clbench's own flags unasked, so that any Google Benchmark program runs."""
        chosen = {"--device": self.device, "--benchmark_filter": name_filter}
        given = [f"{flag}={value}" for flag, value in chosen.items() if value is not None]
        return [str(self.executable.absolute()), *self.flags, *given, *more]

    def in_order(self) -> Self:
        """Without any flag that shuffles the benchmarks."""
        return replace(self, flags=tuple(flag for flag in self.flags if not flag.startswith(_SHUFFLE)))

    def list_names(self) -> list[str]:
        """The selected benchmarks, in the order in which they run."""
        commands = [self.command(chosen, "--benchmark_list_tests") for chosen in (self.name_filter, _NO_NAME)]
        listing, empty_listing = ask([(self, command) for command in commands])
        lines = list(dict.fromkeys(filter(str.strip, self._answer(listing).splitlines())))
        if not lines or _NO_MATCH in listing.stderr:
            matching = f" that match {self.name_filter}" if self.name_filter else ""
            raise TrackError(f"{self.executable} has no benchmarks{matching}")
        # What it prints with nothing to list, such as its device or the time, is no name. If that is
        # everything, it has ignored the filter.
        banner = set(map(_without_numbers, empty_listing.stdout.splitlines()))
        return [line for line in lines if _without_numbers(line) not in banner] or lines

    def list_devices(self) -> list[Device]:
        command = [str(self.executable.absolute()), "--list-devices", "--benchmark_format=json"]
        listing = self._answer(*ask([(self, command)]))
        try:
            devices = json.loads(listing)
        except ValueError:
            devices = None
        if not isinstance(devices, list) or not all(isinstance(d, dict) and "index" in d for d in devices):
            raise TrackError(f"{self.executable} --list-devices did not print a JSON list of devices")
        if not devices:
            raise TrackError(f"{self.executable} finds no OpenCL device")
        return devices

    def presumed_context(self) -> dict[str, Any]:
        """Names the device for a process that died before it could."""
        try:
            devices = self.list_devices()
        except TrackError:
            return {}
        spec = (self.device or "gpu").lower()
        matches = [
            d for d in devices if spec in (d["index"], d.get("type")) or spec in str(d.get("name")).lower()
        ]
        device = next(iter(matches or ([] if self.device else devices)), {})
        keys = {"name": "device", "device_id": "device_id", "platform": "platform", "driver": "driver"}
        return {ours: device[theirs] for theirs, ours in keys.items() if theirs in device}

    def _answer(self, ending: Ending) -> str:
        if ending.status is None:
            raise TrackError(
                f"{self.executable} gave no answer in {self.stall_limit:g} s; has the driver hung?"
            )
        if ending.status != 0:
            raise TrackError(f"{self.executable} {ending.describe()}:\n{ending.last_words(8)}".rstrip(":\n"))
        return ending.stdout


def ask(commands: Sequence[tuple[Suite, Sequence[str]]]) -> list[Ending]:
    """Runs the commands side by side, each in its suite's folder, and stops those that stall."""
    deadline = time.monotonic() + commands[0][0].stall_limit
    with ExitStack() as stack:
        children = [stack.enter_context(start(command, folder=suite.folder)) for suite, command in commands]
        return [child.finish(lambda: time.monotonic() < deadline) for child in children]


def _without_numbers(line: str) -> str:
    return re.sub(r"[0-9]+", "0", line)

"""Runs a case that is not yet in its folder. Each gets a process of its own, since a trial may crash."""

import tempfile
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from clbench_track.base.errors import TrackError
from clbench_track.base.units import NANOSECONDS
from clbench_track.results.case_file import case_text
from clbench_track.subjects.application.journal import Device
from clbench_track.subjects.subject import Invocation
from clbench_track.subjects.worker import LostError, Message, Worker


@dataclass(frozen=True)
class Replay:
    failure: str = ""
    is_verified: bool = False
    time_ns: float = 0


def replay(
    keys: Mapping[str, Any], program: Mapping[str, bytes], invocation: Invocation, *flags: str
) -> Replay:
    """It runs in an empty folder, where a header that was not saved cannot be found by chance."""
    with tempfile.TemporaryDirectory(prefix="clbench-track-") as name:
        folder = Path(name)

        def link(path: Path) -> str:
            if not (own := folder / f"{path.name}.raw").exists():
                own.symlink_to(path.absolute())
            return own.name

        for file, content in program.items():
            (folder / file).write_bytes(content)
        (folder / "replay.case.toml").write_text(case_text(with_files(keys, link)), encoding="utf-8")
        flags = ("--cases=replay.case.toml", "--no-ceilings", *invocation.flags, *flags)
        with closing(Worker(replace(invocation, flags=flags, folder=folder))) as worker:
            try:
                events = worker.request("time", worker.ready()["cases"], invocation.stall_limit)
                rows = []
                for row in (event["row"] for event in events if event["event"] == "row"):
                    if failure := row.get("error_message") or row.get("skip_message"):
                        return Replay(failure)
                    rows.append(row)
            except (LostError, TrackError) as error:
                return Replay(str(error).removeprefix(f"{invocation.executable} "))
    return Replay("", bool(rows[0].get("verified")), rows[0]["real_time"] * NANOSECONDS[rows[0]["time_unit"]])


def with_files(value: Any, name_of: Callable[[Path], str]) -> Any:
    """A copy of a case's keys, with a name in place of each path."""
    if isinstance(value, Mapping):
        return {key: with_files(each, name_of) for key, each in value.items()}
    if isinstance(value, list):
        return [with_files(each, name_of) for each in value]
    return name_of(value) if isinstance(value, Path) else value


def device_like(device: Device, devices: list[Message]) -> str | None:
    """For --device. None leaves the choice to clbench."""
    same = [each for each in devices if (each["name"], each["platform"]) == (device.name, device.platform)]
    same.sort(key=lambda each: not each["index"].endswith(f":{device.place}"))
    return same[0]["index"] if same else None

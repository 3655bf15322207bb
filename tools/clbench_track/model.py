"""What a result file says, whatever its format or age."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

# Context keys that change what a time means, and how a sentence names each.
SETTINGS = {
    "driver": "driver",
    "platform": "platform",
    "cache": "cache mode",
    "flush_size": "flush size",
    "build_options": "build options",
    "clblast_params": "CLBlast parameters",
    "source": "source",
}

# Counters that are rates, the preferred one first: the unit to show, and the factor to it.
_RATES = {
    "GFLOPS": ("GFLOPS", 1.0),
    "GB/s": ("GB/s", 1.0),
    "bytes_per_second": ("GB/s", 1e-9),
    "items_per_second": ("M items/s", 1e-6),
}


class Status(StrEnum):
    OK = "ok"
    FAILED = "failed"
    SKIPPED = "skipped"


class Rate(NamedTuple):
    value: float
    unit: str


@dataclass(frozen=True, slots=True)
class Row:
    """One benchmark in one process, with its repetitions folded together."""

    name: str
    status: Status = Status.OK
    time_ns: float | None = None  # the median repetition; None if failed, skipped or not a number
    samples_ns: tuple[float, ...] = ()  # every repetition; empty if the file has only aggregates
    repetitions: int = 1
    spread: float | None = None  # relative standard deviation of the repetitions, if there are several
    counters: Mapping[str, float] = field(default_factory=dict)  # the finite ones, as medians
    message: str = ""  # why it failed or was skipped
    label: str = ""
    warning: str = ""
    kernels: tuple[str, ...] | None = None  # the kernel files that it used, if the file says

    @property
    def rate(self) -> Rate | None:
        for counter, (unit, factor) in _RATES.items():
            if self.counters.get(counter, 0) > 0:
                return Rate(self.counters[counter] * factor, unit)
        return None


@dataclass(frozen=True, eq=False)
class Run:
    """One result file: one process."""

    path: Path
    context: Mapping[str, str]  # values that were not strings hold their JSON text
    rows: Mapping[str, Row]  # by name, in the file's order

    @property
    def device(self) -> str:
        """The device model; empty for results that name none."""
        return self.context.get("device", "")

    @property
    def label(self) -> str:
        return self.context.get("label", "")

    @property
    def commit(self) -> str:
        """The commit, with any `-dirty`; empty where unknown."""
        commit = self.context.get("commit", "")
        return "" if commit == "unknown" else commit

    @property
    def date(self) -> datetime | None:
        """When it ran. Old files give no zone, and are taken as UTC."""
        text = self.context.get("date", "").strip()
        try:
            date = datetime.fromisoformat(text.replace("/", "-"))
        except ValueError:
            try:
                date = datetime.strptime(text, "%m/%d/%y %H:%M:%S")  # old Windows builds
            except ValueError:
                return None
        return date if date.tzinfo else date.replace(tzinfo=UTC)

    @property
    def is_vendor(self) -> bool:
        """Whether it holds a vendor library's reference figures instead of this project's."""
        return self.context.get("source") == "vendor"

    @property
    def settings(self) -> dict[str, str]:
        return {key: self.context.get(key, "") for key in SETTINGS}

    def prefixed(self, prefix: str) -> dict[str, str]:
        """The context under `kernel.`, `version.` or `ceiling.`, with the prefix taken off."""
        return {k.removeprefix(prefix): v for k, v in self.context.items() if k.startswith(prefix)}


def short_name(name: str) -> str:
    """A benchmark's name without the suffix that every clbench row has."""
    return name.removesuffix("/manual_time")


def short_commit(commit: str) -> str:
    """Abbreviates a full hash, and leaves tags and any `-dirty` alone."""
    stem, dash, rest = commit.partition("-")
    return f"{stem[:10]}{dash}{rest}" if len(stem) in (40, 64) else commit

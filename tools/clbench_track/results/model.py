"""What a result file says, whatever its format or age."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

FORMAT = 1  # the newest `clbench_format` that these tools understand

# Counters that are rates, the preferred one first: the unit to show, the factor to it, and the work counted.
RATES = {
    "GFLOPS": ("GFLOPS", 1.0, "flops"),
    "GB/s": ("GB/s", 1.0, "bytes"),
    "bytes_per_second": ("GB/s", 1e-9, "bytes"),
    "items_per_second": ("M items/s", 1e-6, "items"),
}

Axes = Mapping[str, str | float]


class Status(StrEnum):
    OK = "ok"
    FAILED = "failed"
    SKIPPED = "skipped"


class Role(StrEnum):
    KERNEL = "kernel"  # the suite's own code
    LIBRARY = "library"  # another's code, called by the suite
    VENDOR = "vendor"  # a reference figure from outside the suite
    CEILING = "ceiling"  # measures the machine


class Rate(NamedTuple):
    value: float
    unit: str


@dataclass(frozen=True, slots=True)
class Command:
    """One distinct command of a run. The fields after `time_ns` belong to kernels."""

    name: str
    count: int = 1
    time_ns: float | None = None  # of one such command
    global_size: tuple[int, ...] = ()
    local_size: tuple[int, ...] = ()
    options: str = ""
    code: str = ""
    local_bytes: int | None = None
    private_bytes: int | None = None
    registers: int | None = None
    spill_bytes: int | None = None

    @property
    def total_ns(self) -> float:
        return self.count * (self.time_ns or 0)


@dataclass(frozen=True, slots=True)
class Row:
    """One benchmark in one process, with its repetitions folded together."""

    name: str
    status: Status = Status.OK
    time_ns: float | None = None  # the median repetition; None if failed, skipped or not a number
    samples_ns: tuple[float, ...] = ()  # every repetition; empty if the file has only aggregates
    repetitions: int = 1
    spread: float | None = None  # relative standard deviation of the repetitions, if there are several
    counters: Mapping[str, float] = field(default_factory=dict)  # its other finite numbers, as medians
    message: str = ""  # why it failed or was skipped
    too_long: bool = False  # skipped for its length, which another process may judge otherwise
    label: str = ""
    warning: str = ""
    timing_warning: bool = False  # whether that doubts its time
    iterations: float | None = None  # the timed runs of one repetition
    quantiles_ns: tuple[float, ...] = ()  # of those runs: the least, the quartiles and the most

    # What it is. The reader supplies these where the file does not.
    family: str = ""
    variant: str = ""
    axes: Axes = field(default_factory=dict)
    role: Role = Role.KERNEL
    algorithm: str = ""  # set where a family's variants solve its problem in ways that do not compare
    emulated: bool = False  # other arithmetic stands in for the one that `flops` counts
    vendor_instructions: str = ""  # some that it uses, and that OpenCL C cannot express; none if portable
    ceiling: str = ""  # what peak_percent is of
    defines_ceiling: str = ""
    host_dependent: bool = False  # the bus, the host's memory or its launch rate sets the time
    transfers: bool = False  # of those, the first two
    verified: bool | None = None
    clock: str = "device"  # or "host", where the driver's timestamps were useless, or "simulated"
    bound: str = ""  # what limits a simulated time
    throttle: str = ""  # why the device lowered its clock
    cache: str = ""
    part_of: str = ""  # the name of the row whose time includes all the runs of this one
    is_total: bool = False  # its time is a sum, and its counter `launches` says of how many commands
    is_whole: bool = False  # it times an application from end to end, and so decides for its parts
    unmeasured: str = ""  # a sentence on work of the application that no row holds
    reads: str = ""  # "differ" from those of its BASE, "vary" between that one's runs, or it has "none"

    # What one run does.
    flops: float | None = None
    bytes: float | None = None
    items: float | None = None
    item_name: str = ""  # what they are, such as pixels
    work_inferred: bool = False  # the three come from rate × time, so they are no better than that rate
    in_registers: bool = False  # its bytes never reach memory
    headline: str = ""  # the key of RATES that holds its main rate
    kernels: tuple[str, ...] = ()  # the kernel files that it used
    commands: tuple[Command, ...] = ()
    launches: int = 1  # how many commands that is
    work_id: str = ""
    result_id: str = ""  # equal where the inputs and the checked outputs are
    written: Mapping[str, bool] = field(default_factory=dict)  # whether a run changes each output

    @property
    def rate(self) -> Rate | None:
        if self.counters.get(self.headline, 0) <= 0:
            return None
        unit, factor, _ = RATES[self.headline]
        return Rate(self.counters[self.headline] * factor, unit.replace("items", self.item_name or "items"))

    @property
    def work(self) -> float | None:
        """The flops, bytes or items of one run: whichever its main rate counts."""
        return getattr(self, RATES[self.headline][2]) if self.headline else None

    @property
    def is_simulated(self) -> bool:
        return self.clock == "simulated"

    @property
    def is_ceiling(self) -> bool:
        return self.role is Role.CEILING


@dataclass(frozen=True, eq=False)
class Result:
    """One result file: one process."""

    path: Path
    context: Mapping[str, str]  # values that were not strings hold their JSON text
    rows: Mapping[str, Row]  # by name, in the program's order

    @property
    def device(self) -> str:
        """The device's name for people; empty for results that name none."""
        return self.context.get("board") or self.context.get("device", "")

    @property
    def model(self) -> str:
        """What two results must share to be gated against each other."""
        return self.context.get("model") or self.device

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
    def is_simulated(self) -> bool:
        return self.context.get("simulated") == "true"

    def prefixed(self, prefix: str) -> dict[str, str]:
        """The context under `kernel.`, `version.` or `ceiling.`, with the prefix taken off."""
        return {k.removeprefix(prefix): v for k, v in self.context.items() if k.startswith(prefix)}


def model_of(device: str) -> str:
    """A device's name without the parts that a software update changes."""
    # Mesa: "AMD Radeon RX 6600 (radeonsi, navi23, LLVM 17.0.6, DRM 3.57, 6.8.0-40-generic)", or "(LLVM 15…)".
    name = re.sub(r" \([^()]*\b(LLVM|DRM) [0-9][^()]*\)", "", device)
    return re.sub(r"^pthread-", "cpu-", name).strip()  # PoCL renamed its driver


@cache
def command_hash(line: str) -> str:
    """It is slow and short, so that guessing at a password in the line is dear, and proves little."""
    return hashlib.pbkdf2_hmac("sha256", line.encode(errors="surrogatepass"), b"clbench", 50_000, 6).hex()

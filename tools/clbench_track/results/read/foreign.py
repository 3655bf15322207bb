"""What can be told of the results of any Google Benchmark program. It knows none of clbench's families."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from clbench_track.base.units import NANOSECONDS
from clbench_track.results.document import Entry, finite
from clbench_track.results.model import RATES

Facts = dict[str, Any]  # fields of a `Row`

_NUMBER = re.compile(r"(?:(\w+):)?([0-9]{1,18})")
_TIMING = re.compile(r"(manual|real|process)_time")
# Suites name their GPU under keys of their own: hdp_name in rocPRIM, "GPU architecture" in Kokkos.
_DEVICE_KEYS = [
    re.compile(rf"((cuda|hip|rocm|sycl|opencl|ocl|cl|vulkan)[ _.-]?)?{key}", re.IGNORECASE)
    for key in (r"(gpu|device|hdp)[ _.-]?(name|model)", "gpu|device", r"(gpu|device)[ _.-]?arch(itecture)?")
]
_COMMIT_KEY = re.compile(
    r"((git|vcs|scm|ci|github|source)[ _.-]?)?(commit|rev|revision|sha1?)([ _.-]?(hash|sha1?|id))?"
    r"|git[ _.-]?(hash|id|head)",
    re.IGNORECASE,
)
_HASH = re.compile(r"[0-9a-f]{7,64}(-dirty)?")


def foreign_context(stated: Mapping[str, str]) -> dict[str, str]:
    """Finds the device and the commit."""
    names = (stated[key] for pattern in _DEVICE_KEYS for key in stated if pattern.fullmatch(key))
    device = next((name for name in names if name.lower() not in ("", "none", "n/a")), "")
    context = {**stated, "device": stated.get("device") or device}
    for key, value in stated.items():
        if _COMMIT_KEY.fullmatch(key) and _HASH.fullmatch(value.strip()) and "commit" not in context:
            context["commit"] = context.pop(key).strip()
    return context


def foreign_row(name: str, entry: Entry) -> Facts:
    """`entry` is its first repetition, as the file has it."""
    facts = name_parts(name) | {"headline": headline_of(entry)}
    if not facts["headline"].endswith("_per_second"):  # a GFLOPS counter may be over any time at all
        return facts
    # The library divides by the CPU time, unless the name says otherwise.
    clock = "real_time" if re.search(r"/(manual|real)_time", name) else "cpu_time"
    work = rate_times_nanoseconds(entry, clock) * 1e-9
    # A rate that was not counted for each iteration, as often happens, gives no whole number.
    return facts | inferred_work(entry, work) if math.isclose(work, round(work), rel_tol=1e-9) else facts


@cache  # every process of a suite has the same names
def name_parts(name: str, text_keys: Iterable[str] = ()) -> Facts:
    """Family/variant/text…/key:number…, where `text_keys` name the texts."""
    family, *rest = name.split("/")
    rest = [part for part in rest if not _TIMING.fullmatch(part)]
    variant = rest.pop(0) if rest and not _NUMBER.fullmatch(rest[0]) else ""
    keys = iter(text_keys)
    axes: dict[str, str | float] = {}
    for index, part in enumerate(rest):
        if number := _NUMBER.fullmatch(part):
            axes[number[1] or f"arg{index}"] = int(number[2])
        else:
            axes[next(keys, f"arg{index}")] = part
    return {"family": family, "variant": variant, "axes": axes}


def headline_of(entry: Entry) -> str:
    return next((key for key in RATES if _positive(entry, key)), "")


def rate_times_nanoseconds(entry: Entry, clock: str) -> float:
    nanoseconds = _positive(entry, clock) * NANOSECONDS.get(str(entry.get("time_unit", "ns")), 0)
    return _positive(entry, headline_of(entry)) * nanoseconds


def inferred_work(entry: Entry, work: float) -> Facts:
    return {RATES[headline_of(entry)][2]: round(work), "work_inferred": True} if round(work) else {}


def _positive(entry: Entry, key: str) -> float:
    return max(finite(entry.get(key)) or 0, 0)

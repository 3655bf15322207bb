"""The keys in which a row says what it is and what it ran, as fields of `Row`."""

import statistics
from collections import defaultdict
from dataclasses import replace
from typing import Any

from clbench_track.results.document import Entry, finite, text_of
from clbench_track.results.model import RATES, Command, Role

_TEXTS = (
    "family",
    "variant",
    "algorithm",
    "vendor_instructions",
    "ceiling",
    "defines_ceiling",
    "cache",
    "work_id",
    "result_id",
    "clock",
    "bound",
    "throttle",
    "part_of",
    "unmeasured",
    "reads",
    "item_name",
)
_WORK = ("flops", "bytes", "items")
_FLAGS = ("host_dependent", "verified", "is_total", "is_whole", "emulated")
_RESOURCES = ("local_bytes", "private_bytes", "registers", "spill_bytes")
_ROLES = {role.value: role for role in Role}
_BOOLEANS = {"true": True, "false": False}

FACTS = frozenset((*_TEXTS, *_WORK, *_FLAGS))


def stated_facts(entry: Entry) -> dict[str, Any]:
    """Leaves out what is absent or of another type. Without a `role`, the keys may mean anything."""
    facts: dict[str, Any] = {}
    if isinstance(kernels := entry.get("kernels"), str):
        facts["kernels"] = tuple(kernels.split())
    if (role := _ROLES.get(text_of(entry, "role"))) is None:
        return facts
    facts |= {key: text for key in _TEXTS if (text := text_of(entry, key))}
    facts |= {key: amount for key in _WORK if (amount := finite(entry.get(key)) or 0) > 0}
    facts |= {key: _BOOLEANS[flag] for key in _FLAGS if (flag := str(entry.get(key)).lower()) in _BOOLEANS}
    if (headline := text_of(entry, "headline")) in RATES:
        facts["headline"] = headline
    if isinstance(axes := entry.get("axes"), dict):
        facts["axes"] = {key: str(value) if finite(value) is None else value for key, value in axes.items()}
    if isinstance(written := entry.get("written"), dict):
        facts["written"] = {name: flag is True for name, flag in written.items()}
    return facts | {"role": role}


def doubts_its_time(entry: Entry) -> bool:
    """Any warning does, unless the row says otherwise."""
    return bool(text_of(entry, "warning")) and str(entry.get("timing_warning")).lower() != "false"


def measured_facts(entries: list[Entry]) -> dict[str, Any]:
    """The commands and quantiles, with each time the median over the repetitions."""
    repeats: dict[tuple[object, ...], list[Command]] = defaultdict(list)
    for entry in (entry for entry in entries if "commands" in entry):
        for command in (_command(item) for item in _list(entry, "commands") if isinstance(item, dict)):
            repeats[
                command.name, command.code, command.options, command.global_size, command.local_size
            ].append(command)
    quantiles = [
        five for e in entries if "quantiles_ns" in e and len(five := _numbers(e, "quantiles_ns")) == 5
    ]
    return {
        "commands": tuple(map(_typical, repeats.values())),
        "quantiles_ns": tuple(map(statistics.median, zip(*quantiles, strict=True))),
    }


def _command(item: Entry) -> Command:
    return Command(
        text_of(item, "name"),
        int(finite(item.get("count")) or 1),
        finite(item.get("time_ns")),
        tuple(map(int, _numbers(item, "global"))),
        tuple(map(int, _numbers(item, "local"))),
        text_of(item, "options"),
        text_of(item, "code"),
        **{key: int(size) for key in _RESOURCES if (size := finite(item.get(key))) is not None},
    )


def _typical(repeats: list[Command]) -> Command:
    times = [command.time_ns for command in repeats if command.time_ns is not None]
    return replace(repeats[0], time_ns=statistics.median(times) if times else None)


def _list(entry: Entry, key: str) -> list[Any]:
    value = entry.get(key)
    return value if isinstance(value, list) else []


def _numbers(entry: Entry, key: str) -> list[float]:
    return [number for item in _list(entry, key) if (number := finite(item)) is not None]

"""Brings the files of earlier releases of clbench up to date. What a row states is never overruled.

Those files said less, so only here is a name of clbench's taken to say what a row is.
"""

import re
from collections.abc import Mapping
from typing import Any

from clbench_track.results.document import Entry
from clbench_track.results.model import Axes, Command, Role, command_hash
from clbench_track.results.read.foreign import (
    Facts,
    headline_of,
    inferred_work,
    name_parts,
    rate_times_nanoseconds,
)
from clbench_track.results.titles import LIBRARY_FLAGS

_FIRST_TO_STATE_ALL = (0, 2)
_TRANSFERS = re.compile(r"^Pipeline/|_e2e/|/(upload|download)/")
_ELEMENT_BYTES = {"char": 1, "short": 2, "half": 2, "int": 4, "float": 4, "long": 8, "double": 8}

# The keys of the axes that stand bare in a name.
_TEXT_AXES = {
    "Transpose": ("type",),
    "Dgemm": ("layout", "trans"),
    "Sgemm": ("layout", "trans"),
    "Shuffle": ("type",),
    "Pipeline": ("memory",),
    "Peak": ("memory",),
}


def without_arguments(context: dict[str, Any]) -> dict[str, Any]:
    """An application's results once held its command line."""
    if context.get("source") != "profile" or "command" not in context:
        return context
    line = f"{context['command']} {context.get('arguments', '')}".strip()
    kept = {key: value for key, value in context.items() if key not in ("command", "arguments")}
    return kept | {"command_id": command_hash(line), "family_flags": ""}


def migrate_context(stated: dict[str, str]) -> dict[str, str]:
    context = {"family_flags": " ".join(LIBRARY_FLAGS), **without_arguments(stated)}
    for name in (key.removeprefix("ceiling.") for key in stated if key.startswith("ceiling.")):
        context.setdefault(f"ceiling_unit.{name}", "GFLOPS" if name.startswith("fp") else "GB/s")
    return context


def has_bare_rows(context: Mapping[str, str]) -> bool:
    """Whether the file is from before rows stated their role. In a later one, a bare row is another's."""
    return "clbench_format" in context and "family_flags" not in context


def is_old(context: Mapping[str, str]) -> bool:
    """Whether the file is from before rows stated everything. One that gives no version may be."""
    version = re.match(r"([0-9]{1,9})\.([0-9]{1,9})", context.get("version.clbench", ""))
    return not version or (int(version[1]), int(version[2])) < _FIRST_TO_STATE_ALL


def migrate_row(name: str, stated: Facts, entry: Entry, context: Mapping[str, str]) -> Facts:
    """`entry` is its first repetition, as the file has it."""
    if "role" in stated and not is_old(context):
        in_registers = entry.get("in_registers") is True
        return {"family": "", "in_registers": in_registers} | _from_commands(stated) | stated
    facts = name_parts(name, _TEXT_AXES.get(name.partition("/")[0], ())) | {"headline": headline_of(entry)}
    work = _known_work(facts)
    if "role" in stated:
        if "family" in stated:
            facts["variant"] = ""
        facts |= work | _from_commands(stated)
    else:
        facts |= _kind(name, facts, context)
        facts |= work or inferred_work(entry, _work_from_rate(entry))
    facts |= stated
    if facts["family"] == "Shuffle" and (size := _element_bytes(facts["axes"])) and "bytes" in facts:
        facts = {"items": facts["bytes"] / size, "in_registers": True} | facts
    if facts["family"] == "LU":
        pivots = facts["variant"] in ("pivoted", "portable", "cusolver", "lapack")
        facts.setdefault("algorithm", "pivoted" if pivots else "")
    if facts.get("ceiling") == "fp64_tensor":
        facts.setdefault("vendor_instructions", "mma.sync")
    return facts


def _element_bytes(axes: Axes) -> int:
    """The size of the OpenCL C type on the `type` axis; zero where there is none."""
    return _ELEMENT_BYTES.get(str(axes.get("type")).removeprefix("u"), 0)


def _kind(name: str, parts: Facts, context: Mapping[str, str]) -> Facts:
    family, variant, axes = parts["family"], parts["variant"], parts["axes"]
    transfers = bool(_TRANSFERS.search(name))
    # The unblocked factorisations launch a kernel for each column.
    launches = axes.get("n", 1) if re.match(r"LU/(scalar|vector)", name) else 1
    facts: Facts = {
        "transfers": transfers,
        "launches": launches,
        "host_dependent": transfers or launches >= 100 or name.startswith("Peak/launch"),
    }
    if context.get("source") == "vendor":
        facts["role"] = Role.VENDOR
    elif name.startswith("Peak/"):
        facts["role"] = Role.CEILING
        if variant in ("copy", "upload") or variant.startswith("fp"):
            facts["defines_ceiling"] = f"{variant}_{axes['memory']}" if "memory" in axes else variant
    elif variant.startswith("clblast"):
        facts["role"] = Role.LIBRARY
    if "verified" in context:
        facts["verified"] = context["verified"].lower() not in ("false", "no", "0")
    tensor = variant in ("tensor", "blocked", "blocked_e2e", "pivoted") and "ceiling.fp64_tensor" in context
    fp64 = "fp64_tensor" if tensor else "fp64"
    ceilings = {
        "Transpose": "copy",
        "Dgemm": fp64,
        "Sgemm": "fp32",
        "LU": fp64,
        "Pipeline": f"upload_{axes.get('memory')}",
    }
    return facts | {"ceiling": ceilings.get(family, "")}


def _known_work(parts: Facts) -> Facts:
    """The least that each problem needs, where its name gives its size."""
    match parts["family"], parts["axes"]:
        case "Transpose", {"rows": rows, "cols": cols} if size := _element_bytes(parts["axes"]):
            return {"bytes": 2 * size * rows * cols, "items": rows * cols}
        case "Dgemm" | "Sgemm" as family, {"m": m, "n": n, "k": k}:
            return {
                "flops": 2 * m * n * k,
                "bytes": (4 if family == "Sgemm" else 8) * (m * k + k * n + m * n),
            }
        case "LU", {"n": n}:
            return {"flops": 2 * n**3 / 3, "bytes": 16 * n**2}
        case "Pipeline", {"n": n}:
            return {"flops": 2 * n, "bytes": 5 * 4 * n}  # two additions for three floats up and two down
        case "Peak", {"bytes": size}:
            return {"bytes": size * (2 if parts["variant"] == "copy" else 1)}
    return {}


def _work_from_rate(entry: Entry) -> float:
    per_second = headline_of(entry).endswith("_per_second")
    return rate_times_nanoseconds(entry, "real_time") * (1e-9 if per_second else 1)


def _from_commands(stated: Facts) -> Facts:
    return {
        "transfers": stated.get("host_dependent", False) and _moves_data(stated["commands"]),
        "launches": sum(command.count for command in stated["commands"]) or 1,
    }


def _moves_data(commands: tuple[Command, ...]) -> bool:
    """Whether a row that depends on the host does so by its transfers, and not only by its launches."""
    moving = sum(command.total_ns for command in commands if not command.global_size)
    return moving >= 0.01 * sum(command.total_ns for command in commands)

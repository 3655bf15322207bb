"""Fills in the keys that a file lacks: one from clbench 0.1, or from another Google Benchmark program.

Only this module works out what a row is from its name, and only it knows clbench's families.
What a row states is never overruled.
"""

import math
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from clbench_track.model import RATES, Axes, Command, Role
from clbench_track.units import NANOSECONDS

Facts = dict[str, Any]

_NUMBER = re.compile(r"(?:(\w+):)?([0-9]{1,18})")
_TIMING = re.compile(r"(manual|real|process)_time")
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

# In the order in which a report shows them.
SUMMARIES = {
    "Transpose": "An out-of-place transpose, in bytes read and written. Its peak is the copy bandwidth.",
    "Dgemm": "Matrix multiplication in double. Its peak is the fp64 FMA rate; for tensor, the tensor cores'.",
    "Sgemm": "Matrix multiplication in float. Its peak is the fp32 FMA rate.",
    "LU": "LU factorisation in double. Only pivoted and portable pivot; the e2e variants include transfers.",
    "Shuffle": "OpenCL's shuffle built-ins with run-time masks, in GB/s of shuffled data.",
    "Pipeline": "Three uploads, two kernels and two downloads. Its peak is the time of the uploads alone.",
}

# How people name a library's variant, a ceiling, or a family's axis or flag.
TITLES = {
    "clblast": "CLBlast",
    "cublas": "cuBLAS",
    "openblas": "OpenBLAS",
    "blas": "BLAS",
    "cusolver": "cuSOLVER",
    "cusolver_nopivot": "cuSOLVER",
    "lapack": "LAPACK",
    "copy": "bandwidth",
    "Shuffle/in": "input width",
    "Shuffle/out": "output width",
    "clblast_params": "CLBlast parameters",
}

# Families' flags that reach only the rows of a library.
LIBRARY_FLAGS = ("clblast_params",)

# Other suites name their GPU under keys of their own: hdp_name in rocPRIM, "GPU architecture" in Kokkos.
_DEVICE_KEYS = [
    re.compile(rf"((cuda|hip|rocm|sycl|opencl|ocl|cl|vulkan)[ _.-]?)?{key}", re.IGNORECASE)
    for key in (r"(gpu|device|hdp)[ _.-]?(name|model)", "gpu|device", r"(gpu|device)[ _.-]?arch(itecture)?")
]


def upgrade_context(stated: Mapping[str, str]) -> dict[str, str]:
    context = {"family_flags": " ".join(LIBRARY_FLAGS), **stated}
    if "clbench_format" not in stated and not stated.get("device"):
        names = (stated[key] for pattern in _DEVICE_KEYS for key in stated if pattern.fullmatch(key))
        context["device"] = next((name for name in names if name.lower() not in ("", "none", "n/a")), "")
    context["model"] = model_of(context.get("model") or context.get("device", ""))
    for name in (key.removeprefix("ceiling.") for key in stated if key.startswith("ceiling.")):
        context.setdefault(f"ceiling_unit.{name}", "GFLOPS" if name.startswith("fp") else "GB/s")
    return context


def title_of(name: str) -> str:
    return TITLES.get(name, name.replace("_", " "))


def model_of(device: str) -> str:
    """A device's name without the parts that a software update changes."""
    # Mesa: "AMD Radeon RX 6600 (radeonsi, navi23, LLVM 17.0.6, DRM 3.57, 6.8.0-40-generic)", or "(LLVM 15…)".
    name = re.sub(r" \([^()]*\b(LLVM|DRM) [0-9][^()]*\)", "", device)
    return re.sub(r"^pthread-", "cpu-", name).strip()  # PoCL renamed its driver


def upgrade_row(name: str, stated: Facts, entry: Mapping[str, Any], context: Mapping[str, str]) -> Facts:
    """The fields of a `Row` that say what it is. `entry` is its first repetition, as the file has it."""
    facts = _parts(name) | {"headline": next((key for key in RATES if _number(entry, key)), "")}
    work = _known_work(facts)
    if "role" in stated:
        if "family" in stated:
            facts["variant"] = ""
        facts |= work
        facts["transfers"] = stated.get("host_dependent", False) and _moves_data(stated["commands"])
        facts["launches"] = sum(command.count for command in stated["commands"]) or 1
    else:
        facts |= _kind(name, facts, context)
        facts |= work or _inferred_work(name, facts, entry)
    facts |= stated
    if facts["family"] == "Shuffle" and (size := _element_bytes(facts["axes"])) and "bytes" in facts:
        facts = {"items": facts["bytes"] / size, "in_registers": True} | facts
    if facts["family"] == "LU":
        pivots = facts["variant"] in ("pivoted", "portable", "cusolver", "lapack")
        facts.setdefault("algorithm", "pivoted" if pivots else "")
    if "kernels" not in facts:
        files = (key.removeprefix("kernel.") for key in context if key.startswith("kernel."))
        facts["kernels"] = tuple(
            f for f in files if f.startswith(f"{facts['family'].lower()}/") or "/" not in f
        )
    return facts


def _element_bytes(axes: Axes) -> int:
    """The size of the OpenCL C type on the `type` axis; zero where there is none."""
    return _ELEMENT_BYTES.get(str(axes.get("type")).removeprefix("u"), 0)


@cache  # every process of a suite has the same names
def _parts(name: str) -> Facts:
    """Family/variant/text…/key:number…"""
    family, *rest = name.split("/")
    rest = [part for part in rest if not _TIMING.fullmatch(part)]
    variant = rest.pop(0) if rest and not _NUMBER.fullmatch(rest[0]) else ""
    text_keys = iter(_TEXT_AXES.get(family, ()))
    axes: dict[str, str | float] = {}
    for index, part in enumerate(rest):
        if number := _NUMBER.fullmatch(part):
            axes[number[1] or f"arg{index}"] = int(number[2])
        else:
            axes[next(text_keys, f"arg{index}")] = part
    return {"family": family, "variant": variant, "axes": axes}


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


def _inferred_work(name: str, facts: Facts, entry: Mapping[str, Any]) -> Facts:
    if not (headline := facts["headline"]):
        return {}
    # The library divides by the CPU time, unless the name says otherwise.
    clock = "real_time" if re.search(r"/(manual|real)_time", name) or "wall_ns" in entry else "cpu_time"
    nanoseconds = _number(entry, clock) * NANOSECONDS.get(str(entry.get("time_unit", "ns")), 0)
    work = _number(entry, headline) * nanoseconds
    if "wall_ns" not in entry:  # another's suite, where a GFLOPS counter may be over any time at all
        work *= 1e-9
        # A rate that was not counted for each iteration, as often happens, gives no whole number.
        if not headline.endswith("_per_second") or not math.isclose(work, round(work), rel_tol=1e-9):
            return {}
    return {RATES[headline][2]: round(work), "work_inferred": True} if round(work) else {}


def _moves_data(commands: tuple[Command, ...]) -> bool:
    """Whether a row that depends on the host does so by its transfers, and not only by its launches."""
    moving = sum(command.total_ns for command in commands if not command.global_size)
    return moving >= 0.01 * sum(command.total_ns for command in commands)


def _number(entry: Mapping[str, Any], key: str) -> float:
    value = entry.get(key, 0)
    return float(value) if type(value) in (int, float) and 0 < value < 1e100 else 0.0

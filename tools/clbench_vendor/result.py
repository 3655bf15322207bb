"""Rows and context in clbench's result format. Neither names the host or a path."""

import os
import uuid
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from clbench_track.base.output import write_atomically
from clbench_track.results.document import Document
from clbench_track.results.model import FORMAT, Role
from clbench_track.results.writer import new_entry, result_text
from clbench_vendor.backend import Backend
from clbench_vendor.problems import Case
from clbench_vendor.timing import Timing

Row = dict[str, object]


def _row(case: Case, index: int, runs: int, time_ns: float) -> Row:
    return new_entry(case.name, runs, time_ns) | {
        "family_index": index,
        "family": case.shape.family,
        "variant": case.variant,
        "axes": case.shape.axes,
        "role": Role.VENDOR,
    }


def rate_of(case: Case, timing: Timing) -> tuple[str, float]:
    """The unit and the value."""
    unit, amount = ("GB/s", case.shape.bytes) if case.shape.is_bandwidth else ("GFLOPS", case.shape.flops)
    return unit, amount / timing.median_ns


def measured_row(case: Case, index: int, timing: Timing) -> Row:
    """A row that ran and passed its check."""
    unit, rate = rate_of(case, timing)
    return _row(case, index, timing.runs, timing.median_ns) | {
        unit: rate,
        "noise_percent": timing.noise_percent,
        "wall_ns": timing.wall_ns,
        "flops": case.shape.flops,
        "bytes": case.shape.bytes,
        "headline": unit,
        "quantiles_ns": timing.quantiles_ns,
        "host_dependent": False,
        "verified": True,
    }


def failed_row(case: Case, index: int, message: str) -> Row:
    """A row with its error and no rate."""
    return _row(case, index, 0, 0.0) | {"error_occurred": True, "error_message": message}


def make_context(backend: Backend, identity: dict[str, str], label: str) -> dict[str, object]:
    """The run's context, where `identity` overrides what the library calls the device."""
    return {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "num_cpus": os.cpu_count(),
        "clbench_format": str(FORMAT),
        "source": "vendor",
        "device": backend.device,
        "device_type": backend.device_type,
        "label": label,
        "run_id": uuid.uuid4().hex[:16],
        "verified": "true",
        "version.numpy": np.__version__,
        **backend.context,
        **identity,
    }


def write_result(path: Path, context: dict[str, object], rows: list[Row]) -> None:
    """Replaces `path` in one step, so that an interrupted run leaves a valid file."""
    write_atomically(path, result_text(Document(context, rows)))

"""Asks the layer to save launches, and reads them. layer/snapshot.cpp writes the records."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clbench_track.subjects.application.journal import Device, Tally

# A program that comes from one of these caches is a binary, which nobody can edit.
_NO_CACHES = {"PYOPENCL_NO_CACHE": "1", "OPENCV_OPENCL_CACHE_ENABLE": "0"}


class RefusalError(Exception):
    """Says why a launch cannot become a case."""


@dataclass(frozen=True)
class Saved:
    folder: Path  # of the files that the record names
    record: dict[str, Any]  # its texts have one character for each byte

    @property
    def kernel(self) -> str:
        return decoded(self.record["kernel"])

    @property
    def device(self) -> Device:
        return Device(*(text.strip() for text in decoded(self.record["device"]).split("\0")))

    def is_of_kernel(self, tally: Tally) -> bool:
        """In the same program, with the same options. A tally of mixed shapes has neither."""
        program = self.record["code"], decoded(self.record["options"]).strip()
        is_same = tally.mixed or program == (int(tally.code or "0", 16), tally.options)
        return is_same and (tally.name, tally.device) == (self.kernel, self.device)

    def is_of_shape(self, tally: Tally) -> bool:
        shape = tuple(self.record["global"]), tuple(self.record["local"])
        return self.is_of_kernel(tally) and shape == (tally.global_size, tally.local_size)


def capture_variables(folder: Path, kernels: Sequence[str], limit: int) -> dict[str, str]:
    return _NO_CACHES | {
        "CLBENCH_CAPTURE_FOLDER": str(folder.absolute()),
        "CLBENCH_CAPTURE_KERNELS": "\n".join(kernels),
        "CLBENCH_CAPTURE_LIMIT": str(limit),
    }


def read_saved(folder: Path) -> list[Saved]:
    return [Saved(folder, json.loads(path.read_bytes())) for path in sorted(folder.glob("*.json"))]


def decoded(text: str) -> str:
    return text.encode("latin-1").decode(errors="replace")

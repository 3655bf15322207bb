"""Takes the shapes and the device's identity from clbench's results."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import UsageError
from .shapes import Shape, shape_of_name

_IDENTITY = ("device", "device_id", "device_type", "platform", "driver")


@dataclass(frozen=True)
class Template:
    """What a vendor run copies in order to stand beside a clbench run."""

    identity: dict[str, str]
    shapes: list[Shape]


def _load(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(f"--like: cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise UsageError(f"--like: {path} is not JSON: {error}") from error


def read_template(path: Path) -> Template:
    """Reads a clbench result, or a folder that holds results of one device."""
    identities: dict[tuple[str, str], dict[str, str]] = {}
    shapes: dict[Shape, None] = {}
    for file in sorted(path.rglob("*.json")) if path.is_dir() else [path]:
        match _load(file):
            case {"context": {"source": "vendor"}}:
                continue
            case {"context": {"device": str()} as context, "benchmarks": list(rows)}:
                identity = {key: str(context[key]) for key in _IDENTITY if key in context}
                identities[identity["device"], identity.get("device_id", "")] = identity
                names = (str(row.get("name")) for row in rows if isinstance(row, dict))
                shapes |= dict.fromkeys(filter(None, map(shape_of_name, names)))
    if not identities:
        raise UsageError(f"--like: {path} holds no clbench result")
    if len(identities) > 1:
        devices = ", ".join(f"{name!r} {card!r}" for name, card in identities)
        raise UsageError(f"--like: {path} holds results of several devices: {devices}")
    return Template(next(iter(identities.values())), list(shapes))

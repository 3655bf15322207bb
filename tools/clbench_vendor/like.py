"""Takes the shapes and the device's identity from clbench's results."""

from dataclasses import dataclass
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.results.read.files import read_results
from clbench_vendor.shapes import Shape, shape_of

_IDENTITY = ("device", "board", "model", "device_id", "device_type", "platform", "driver")


@dataclass(frozen=True)
class Template:
    """What a vendor run copies in order to stand beside a clbench run."""

    identity: dict[str, str]
    shapes: list[Shape]


def read_template(path: Path) -> Template:
    """Reads a clbench result, or a folder that holds results of one device."""
    identities: dict[tuple[str, str], dict[str, str]] = {}
    shapes: dict[Shape, None] = {}
    for run in read_results(path):
        if run.device and not run.is_vendor:
            identity = {key: run.context[key] for key in _IDENTITY if key in run.context}
            identities[run.device, identity.get("device_id", "")] = identity
            shapes |= dict.fromkeys(filter(None, map(shape_of, run.rows.values())))
    if not identities:
        raise TrackError(f"--like: {path} holds no clbench result")
    if len(identities) > 1:
        devices = ", ".join(f"{name!r} {card!r}" for name, card in identities)
        raise TrackError(f"--like: {path} holds results of several devices: {devices}")
    return Template(next(iter(identities.values())), list(shapes))

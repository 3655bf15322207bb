"""One run of an application, as a result file's content."""

import hashlib
import secrets
import socket
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from clbench_track import __version__
from clbench_track.base.process import Ending
from clbench_track.results.document import Document
from clbench_track.results.model import FORMAT, model_of
from clbench_track.subjects.application.journal import Device, Journal
from clbench_track.subjects.application.rows import make_entries

_NOTHING_SEEN = (
    "no OpenCL command was seen. If the application gives any, it may bring a loader that has no layers: try"
    " `profile --preload`, or `preload = true` in the configuration"
)


def make_document(journals: Sequence[Journal], ending: Ending, fingerprint: Mapping[str, str]) -> Document:
    devices = sorted({tally.device for journal in journals for tally in journal.tallies})
    context = {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "clbench_format": str(FORMAT),
        "source": "profile",
        **fingerprint,
        "family_flags": "",
        "run_id": secrets.token_hex(8),
        "version.clbench": __version__,
        **(_describe(devices) if devices else {}),
    }
    tallies = [tally for journal in journals for tally in journal.tallies]
    return Document(context, make_entries(tallies, _failure(journals, ending)))


def _failure(journals: Sequence[Journal], ending: Ending) -> str:
    times = [each.mean_ns for journal in journals for tally in journal.tallies for each in tally.bins]
    if ending.status is None:
        return "the application gave no OpenCL command within --stall-limit, and was killed"
    if ending.status:
        return f"the application {ending.describe()}"
    if any(journal.incomplete for journal in journals):
        return "the temporary folder had no room for all the measurements"
    if not journals:
        return _NOTHING_SEEN
    return "" if max(times, default=0) > 1 else "the driver gives no usable timestamps"


def _describe(devices: Sequence[Device]) -> dict[str, str]:
    def joined(values: Iterable[str]) -> str:
        return " + ".join(dict.fromkeys(values))

    cards = joined(device.uuid or f"{socket.gethostname()} {device.name}" for device in devices)
    return {
        "device": joined(device.name for device in devices),
        "board": joined(device.board or device.name for device in devices),
        # AMD names a device by its instruction set, and many a board just "AMD Radeon Graphics".
        "model": joined(", ".join(filter(None, (device.board, model_of(device.name)))) for device in devices),
        "device_id": hashlib.sha256(cards.encode(errors="replace")).hexdigest()[:16],
        "device_type": joined(device.type for device in devices),
        "platform": joined(device.platform for device in devices),
        "driver": joined(device.driver for device in devices),
        "version.opencl": joined(device.version for device in devices),
    }

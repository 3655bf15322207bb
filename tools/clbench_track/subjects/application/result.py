"""One run of an application, as a result file's content."""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from clbench_track import __version__
from clbench_track.base.process import Ending
from clbench_track.base.units import count, some
from clbench_track.results.document import Document, Entry
from clbench_track.results.model import FORMAT
from clbench_track.subjects.application.execution import Execution
from clbench_track.subjects.application.journal import Device
from clbench_track.subjects.application.rows import Axes, part_entries
from clbench_track.subjects.application.whole import build_entries, whole_entries

_NOTHING_SEEN = (
    "no OpenCL command was seen. If the application gives any, it may bring a loader that has no layers: try"
    " `profile --preload`, or `preload = true` in the configuration"
)


@dataclass(frozen=True)
class Findings:
    """What runs that were not timed have shown of one command."""

    cold: Execution | None = None  # one that began with the driver's cache empty
    reads: str = ""  # as in Row
    check: Ending | None = None


def make_document(
    run: Mapping[str, Execution], known_as: Mapping[str, str], findings: Mapping[str, Findings] = {}
) -> Document:
    """`run` and `findings` go by each command's name, which is empty for the first of a list."""
    devices = sorted(
        {t.device for each in run.values() for journal in each.journals for t in journal.tallies}
    )
    context = {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "clbench_format": str(FORMAT),
        "source": "profile",
        **known_as,
        "family_flags": "",
        "run_id": secrets.token_hex(8),
        "version.clbench": __version__,
        **(_describe(devices) if devices else {}),
    }
    entries = [
        entry
        for name, execution in run.items()
        for entry in _entries(execution, {"command": name} if name else {}, findings.get(name, Findings()))
    ]
    return Document(context, [entry | {"family_index": index} for index, entry in enumerate(entries)])


def _entries(execution: Execution, axes: Axes, findings: Findings) -> list[Entry]:
    """The wall time comes first, and carries any failure."""
    wall, span = whole_entries(execution, axes)
    if failure := _failure(execution, findings.check):
        wall |= {"error_occurred": True, "error_message": failure}
    facts = {"unmeasured": "; ".join(_unmeasured(execution)), "reads": findings.reads}
    wall |= {key: text for key, text in facts.items() if text}
    tallies = [tally for journal in execution.journals for tally in journal.tallies]
    parts = *build_entries(execution, findings.cold, wall), *part_entries(tallies, axes, span["name"])
    verified = findings.check is not None and not failure
    return [entry | {"verified": verified} for entry in (wall, span, *parts)]


def _failure(execution: Execution, check: Ending | None) -> str:
    journals, ending = execution.journals, execution.ending
    times = [each.mean_ns for journal in journals for tally in journal.tallies for each in tally.bins]
    if execution.stopped_for or ending.status != 0:
        return f"the application {execution.stopped_for or ending.describe()}"
    if any(journal.incomplete for journal in journals):
        return "the temporary folder had no room for all the measurements"
    if not any(journal.commands for journal in journals):
        return _NOTHING_SEEN
    if check and check.status != 0:
        return f"its output is wrong: `check` {check.describe()}"
    return "" if max(times, default=0) > 1 else "the driver gives no usable timestamps"


def _unmeasured(execution: Execution) -> Iterator[str]:
    if unknown := sum((journal.unmeasured for journal in execution.journals), Counter[str]()):
        yield f"the work of {some(sorted(unknown))} was not measured"
    if left := execution.left_running:
        yield f"{count(left, 'process')} outlived the application, and any later work was not measured"


def _describe(devices: Sequence[Device]) -> dict[str, str]:
    def joined(values: Iterable[str]) -> str:
        return " + ".join(dict.fromkeys(values))

    return {
        "device": joined(device.name for device in devices),
        "board": joined(device.board for device in devices),
        "model": joined(device.model for device in devices),
        "device_id": joined(device.id for device in devices),
        "device_type": joined(device.type for device in devices),
        "platform": joined(device.platform for device in devices),
        "driver": joined(device.driver for device in devices),
        "version.opencl": joined(device.version for device in devices),
    }

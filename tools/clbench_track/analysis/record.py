"""Measures a subject in several processes, and keeps each."""

from dataclasses import dataclass, replace
from typing import Any

from clbench_track.analysis.compare.policy import Policy
from clbench_track.base.errors import Exit, TrackError
from clbench_track.base.output import tell
from clbench_track.base.progress import step
from clbench_track.results.document import Document
from clbench_track.storage.destination import Destination
from clbench_track.subjects.opening import list_devices, open_subject
from clbench_track.subjects.subject import Invocation, Subject


@dataclass(frozen=True)
class Recorder:
    destination: Destination
    policy: Policy
    processes: int
    commit: str  # empty unless we built it
    label: str | None

    def record(self, invocation: Invocation) -> Exit:
        if invocation.device != "all":
            return self._record_one(invocation)
        statuses = []
        for device in list_devices(invocation):
            tell(f"Device {device['index']}: {device.get('name')}")
            try:
                statuses.append(self._record_one(replace(invocation, device=device["index"])))
            except TrackError as error:  # one broken driver must not cost the other devices their results
                tell(f"Device {device['index']} was not recorded: {error}")
                statuses.append(Exit.BAD_INPUT)
        return max(statuses)

    def _record_one(self, invocation: Invocation) -> Exit:
        failed: set[str] = set()
        with open_subject(invocation) as subject:
            for number in range(1, self.processes + 1):
                with step(f"Run {number} of {self.processes}", len(subject.names)) as on_progress:
                    document = subject.measure(on_progress)
                if subject.failure and "device" not in document.context:
                    raise TrackError(f"nothing to record: {subject.failure}")
                self.destination.save(replace(document, context=self._with_origin(subject, document)))
                for name, message in document.failures().items():
                    if name not in failed:
                        ignored = ", which the configuration ignores" if self.policy.ignores(name) else ""
                        tell(f"  {name} failed{ignored}: {subject.failure or message}")
                        failed.add(name)
                if subject.failure:
                    return Exit.REGRESSION
        return Exit.OK if all(map(self.policy.ignores, failed)) else Exit.REGRESSION

    def _with_origin(self, subject: Subject, document: Document) -> dict[str, Any]:
        """Makes sure that the context tells this code from any other."""
        commit = str(document.context.get("commit", "unknown"))
        if self.commit and commit.removesuffix("-dirty") != self.commit.removesuffix("-dirty"):
            commit = self.commit  # the executable knows none, or knows only that of the harness library
        origin = {"commit": commit} | ({} if self.label is None else {"label": self.label})
        if commit == "unknown" or commit.endswith("-dirty"):
            origin["build_id"] = subject.code_digest(commit, document)[:16]
        return document.context | origin

"""Every attempt, written down as it ends, so that a later tuning goes on from there."""

import json
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from clbench_track.errors import TrackError
from clbench_track.model import short_name
from clbench_track.read.decode import load_json, read_bytes
from clbench_track.read.document import FormatError
from clbench_track.tune.subject import Attempt, Fate, Subject


class Journal:
    """A line of JSON for each attempt. Lines of other devices, kernels and flags are left alone."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._writing = threading.Lock()

    def recall(self, subjects: Sequence[Subject]) -> int:
        """Gives the subjects their earlier attempts, and returns how many those are."""
        by_fingerprint = {subject.fingerprint: subject for subject in subjects}
        for line in self._lines():
            with suppress(FormatError, ValueError, LookupError, TypeError, AttributeError):  # cut short
                entry = load_json(line)
                subject = by_fingerprint[entry["fingerprint"]]
                if entry["fate"] == "forgotten":
                    subject.attempts.clear()
                    continue
                candidate = tuple(
                    v if v is None else int(v) for v in subject.space.candidate(entry["values"])
                )
                facts = str(entry["message"]), float(entry["time_ns"]), float(entry["seconds"])
                # What kept a default from running, such as a full device, may have passed.
                if candidate != subject.space.default or entry["fate"] == Fate.TIMED:
                    subject.attempts.append(Attempt(candidate, Fate(entry["fate"]), *facts))
        return sum(len(subject.attempts) for subject in subjects)

    def add(self, subject: Subject, attempt: Attempt) -> None:
        subject.attempts.append(attempt)
        if attempt.fate is Fate.UNTESTED:
            return
        values = subject.space.values(attempt.candidate)
        facts = {"message": attempt.message, "time_ns": attempt.time_ns, "seconds": round(attempt.seconds, 3)}
        self._write(subject, {"fate": attempt.fate, "values": values, **facts})

    def forget(self, subject: Subject) -> None:
        self._write(subject, {"fate": "forgotten"})

    def _lines(self) -> list[bytes]:
        try:
            return read_bytes(self.path).splitlines() if self.path.exists() else []
        except FormatError as error:
            raise TrackError(f"{self.path}: {error}; delete it to start afresh") from None

    def _write(self, subject: Subject, entry: dict[str, object]) -> None:
        line = json.dumps({"row": short_name(subject.name), **entry, "fingerprint": subject.fingerprint})
        with self._writing, self.path.open("ab+") as file:
            file.seek(max(file.tell() - 1, 0))
            file.write(f"{line}\n".encode() if file.read() in (b"", b"\n") else f"\n{line}\n".encode())

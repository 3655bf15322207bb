"""Every attempt, written down as it ends, so that a later tuning goes on from there."""

import json
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from clbench_track.analysis.tune.target import Attempt, Fate, Target
from clbench_track.base.decode import load_json, read_bytes
from clbench_track.base.errors import FormatError, blaming
from clbench_track.base.names import short_name


class AttemptLog:
    """A line of JSON for each attempt. Lines of other devices, kernels and flags are left alone."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._writing = threading.Lock()

    def recall(self, targets: Sequence[Target]) -> int:
        """Gives the targets their earlier attempts, and returns how many those are."""
        by_fingerprint = {target.fingerprint: target for target in targets}
        for line in self._lines():
            with suppress(FormatError, ValueError, LookupError, TypeError, AttributeError):  # cut short
                entry = load_json(line)
                target = by_fingerprint[entry["fingerprint"]]
                if entry["fate"] == "forgotten":
                    target.attempts.clear()
                    continue
                candidate = tuple(v if v is None else int(v) for v in target.space.candidate(entry["values"]))
                facts = str(entry["message"]), float(entry["time_ns"]), float(entry["seconds"])
                # What kept a default from running, such as a full device, may have passed.
                if candidate != target.space.default or entry["fate"] == Fate.TIMED:
                    target.attempts.append(Attempt(candidate, Fate(entry["fate"]), *facts))
        return sum(len(target.attempts) for target in targets)

    def add(self, target: Target, attempt: Attempt) -> None:
        target.attempts.append(attempt)
        if attempt.fate is Fate.UNTESTED:
            return
        values = target.space.values(attempt.candidate)
        facts = {"message": attempt.message, "time_ns": attempt.time_ns, "seconds": round(attempt.seconds, 3)}
        self._write(target, {"fate": attempt.fate, "values": values, **facts})

    def forget(self, target: Target) -> None:
        self._write(target, {"fate": "forgotten"})

    def _lines(self) -> list[bytes]:
        with blaming(self.path, "; delete it to start afresh"):
            return read_bytes(self.path).splitlines() if self.path.exists() else []

    def _write(self, target: Target, entry: dict[str, object]) -> None:
        line = json.dumps({"row": short_name(target.name), **entry, "fingerprint": target.fingerprint})
        with self._writing, self.path.open("ab+") as file:
            file.seek(max(file.tell() - 1, 0))
            file.write(f"{line}\n".encode() if file.read() in (b"", b"\n") else f"\n{line}\n".encode())

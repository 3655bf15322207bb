"""An ordinary OpenCL application: the configuration's `command`. It always runs whole."""

import hashlib
import math
import secrets
import shlex
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from clbench_track.base.errors import TrackError
from clbench_track.base.git import try_git
from clbench_track.base.names import selector
from clbench_track.base.output import tell
from clbench_track.results.document import Document, Entry
from clbench_track.results.scrub import scrub
from clbench_track.subjects.application import outputs
from clbench_track.subjects.application.execution import Execution, execute
from clbench_track.subjects.application.layer import READS_VARIABLE, cache_variables
from clbench_track.subjects.application.opened_files import Contents, OpenedFiles, are_alike
from clbench_track.subjects.application.result import Findings, make_document
from clbench_track.subjects.subject import Invocation, Manner, Progress, Script, Subject, Turns

_LAST_LINES = 8
_LONGEST_SECONDS = 3600.0
# NEW is stopped once it has taken both this long and this many times as long as BASE.
_PATIENCE_SECONDS, _PATIENCE_FACTOR = 60.0, 5

_Executions = dict[str, Execution]  # of each shell line, by its name


class Application(Subject):
    def __init__(
        self, invocation: Invocation, script: Script, cache: Path, base: Subject | None = None
    ) -> None:
        """`cache` is an empty folder for the driver. `base` is what this is to be compared with."""
        self._invocation, self._script, self._cache = invocation, script, cache
        self._base = base if isinstance(base, Application) and not base.failure else None
        self._context: dict[str, str] = {}
        tell("Running the application once, with the driver's cache empty")
        self._first, self._files = self._run_first()
        self._findings = {name: Findings(cold=execution) for name, execution in self._first.items()}
        self._last = self._document(self._first)
        self.names = [entry["name"] for entry in self._last.entries]

    def compare_with_base(self, only_prose_differs: bool) -> None:
        """Finds out, with nothing timed, whether the two run the same files and give the same results."""
        if not (base := self._base) or self.failure:
            return
        same_command = self._script.fingerprint == base._script.fingerprint
        if same_command and are_alike(base._files, self._files, only_prose_differs):
            self._context = base._context = {"same_files_id": secrets.token_hex(8)}
        folders = base._invocation.folder or Path(), self._invocation.folder or Path()
        if not self._script.check:
            self._compare_reads(base)
        elif folders[0] != folders[1] or same_command:
            self._check(*folders)
        else:
            tell("Warning: `check` cannot run, since the sides are one revision and write to one folder.")
            self._compare_reads(base)

    def measurement(
        self, names: Sequence[str], manner: Manner, deadline: float, on_progress: Progress
    ) -> Turns[Document]:
        yield from ()
        if self.failure:
            return self._last
        if self._script.times_cold_builds and not any(each.cold for each in self._findings.values()):
            with tempfile.TemporaryDirectory(prefix="clbench-track-") as empty:
                self._set_cold(self._run(Path(empty), deadline))
        self._last = self._document(self._run(self._cache, deadline))
        self._set_cold({})  # each is reported once
        return self._last

    def code_digest(self, commit: str, document: Document) -> str:
        """Of its edits or, outside git, of its kernels."""
        if commit.endswith("-dirty"):
            diff = "diff", "--no-ext-diff", "--binary", "--submodule=diff", "HEAD"
            code = try_git(self._invocation.folder or Path(), *diff) or ""
        else:
            commands = (command for entry in document.entries for command in entry.get("commands", ()))
            code = str(sorted({(c["name"], c.get("code", ""), c.get("options", "")) for c in commands}))
        return hashlib.sha256(code.encode(errors="replace")).hexdigest()

    def _set_cold(self, executions: _Executions) -> None:
        self._findings = {
            name: replace(each, cold=executions.get(name)) for name, each in self._findings.items()
        }

    def _run_first(self) -> tuple[_Executions, Contents | None]:
        """Also gives the revision's files that it opened, where that is wanted and known."""
        if not self._script.tree:
            return self._run_untimed(), None
        with closing(OpenedFiles(self._script.tree)) as opened:
            return self._run_untimed(), opened.contents()

    def _run_untimed(self) -> _Executions:
        return self._run(self._cache, math.inf, {READS_VARIABLE: "1"})

    def _run(self, cache: Path, deadline: float, variables: Mapping[str, str] = {}) -> _Executions:
        invocation, script, executions = self._invocation, self._script, {}
        for name, text in script.shell_lines.items():
            argv = ["sh", "-c", f"{text.strip()} {shlex.join(invocation.flags)}"]
            settings = {**cache_variables(cache), **variables}
            executions[name] = execute(argv, invocation, script, settings, self._time_limit(name), deadline)
        return executions

    def _time_limit(self, name: str) -> float:
        known = self._base._first.get(name) if self._base else None
        if self._script.timeout or not known:
            return self._script.timeout or _LONGEST_SECONDS
        seconds = (known.ended_ns - known.began_ns) / 1e9
        return max(min(_PATIENCE_SECONDS, self._invocation.stall_limit), _PATIENCE_FACTOR * seconds)

    def _compare_reads(self, base: "Application") -> None:
        def compared(*olds: _Executions) -> dict[str, str]:
            shared = self._first.keys() & base._first.keys()
            return {n: outputs.compare_reads([old[n] for old in olds], self._first[n]) for n in shared}

        if "differ" in (found := compared(base._first)).values():
            tell("The sides read back different data, so BASE runs again to show whether it repeats itself")
            found = compared(base._first, base._run_untimed())
        self._findings |= {name: replace(self._findings[name], reads=reads) for name, reads in found.items()}

    def _check(self, base_folder: Path, new_folder: Path) -> None:
        tell("Checking NEW's output")
        limit = self._script.timeout or _LONGEST_SECONDS
        ending = outputs.run_check(self._script.check, base_folder, new_folder, limit)
        self._findings = {name: replace(each, check=ending) for name, each in self._findings.items()}
        self._last = self._document(self._first)

    def _document(self, executions: _Executions) -> Document:
        document = make_document(executions, {**self._script.fingerprint, **self._context}, self._findings)
        self._require_device(document.context)
        for failure in document.failures().values():
            endings = (
                each for name in executions for each in (executions[name].ending, self._findings[name].check)
            )
            said = next((each.last_words(_LAST_LINES) for each in endings if each and each.status != 0), "")
            self.failure = f"{failure}\n{said}".strip()
            break
        return scrub(replace(document, entries=self._selected(document.entries)), self._invocation.flags)

    def _require_device(self, context: dict[str, Any]) -> None:
        """We cannot choose for the application, but a broken driver must not pass unseen."""
        wanted = (self._invocation.device or "").lower()
        keys = ["device_type"] if wanted in ("gpu", "cpu") else ["device", "board", "platform"]
        if "device" in context and not any(wanted in context[key].lower() for key in keys):
            raise TrackError(
                f"the application ran on {context['device']} ({context['device_type']}), and --device asks"
                f" for {self._invocation.device}. Check its driver, and how the application chooses a device."
            )

    def _selected(self, entries: list[Entry]) -> list[Entry]:
        selects = selector(self._invocation.name_filter or "")
        chosen = [entry for entry in entries if selects(entry["name"]) or entry.get("error_occurred")]
        if not chosen:
            raise TrackError(
                f"--filter matches none of the application's rows, such as {entries[-1]['name']}"
            )
        return chosen

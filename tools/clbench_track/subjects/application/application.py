"""An ordinary OpenCL application: the configuration's `command`. It always runs whole."""

import hashlib
import math
import shlex
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from clbench_track.base.errors import TrackError
from clbench_track.base.git import try_git
from clbench_track.base.names import selector
from clbench_track.base.output import tell
from clbench_track.base.process import start
from clbench_track.results.document import Document, Entry
from clbench_track.results.scrub import scrub
from clbench_track.subjects.application.journal import commands_so_far, read_journals
from clbench_track.subjects.application.layer import layer_environment
from clbench_track.subjects.application.result import make_document
from clbench_track.subjects.subject import Invocation, Manner, Progress, Script, Subject, Turns
from clbench_track.subjects.watch import watcher

_LAST_LINES = 8


class Application(Subject):
    def __init__(self, invocation: Invocation, script: Script, cache: Path) -> None:
        """`cache` is for the driver, and is this code's alone."""
        self._invocation, self._script, self._cache = invocation, script, cache
        tell("Running the application once, to fill its caches")
        self._last = self._run(math.inf)
        self.names = [entry["name"] for entry in self._last.entries]

    def measurement(
        self, names: Sequence[str], manner: Manner, deadline: float, on_progress: Progress
    ) -> Turns[Document]:
        yield from ()
        if not self.failure:
            self._last = self._run(deadline)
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

    def _run(self, deadline: float) -> Document:
        invocation, script = self._invocation, self._script
        argv = ["sh", "-c", f"{script.text.strip()} {shlex.join(invocation.flags)}"]
        with tempfile.TemporaryDirectory(prefix="clbench-track-", ignore_cleanup_errors=True) as folder:
            environment = layer_environment(script.layer, Path(folder), script.preload)
            # NVIDIA's driver knows a cached program by its text and options, and misses an edited header.
            environment["CUDA_CACHE_PATH"] = str(self._cache)
            watch = watcher(invocation.stall_limit, deadline, lambda: commands_so_far(Path(folder)))
            with start(
                argv, folder=invocation.folder, environment=environment, merge_output=True, scratch=[folder]
            ) as child:
                ending = child.finish(watch)
            document = make_document(read_journals(Path(folder)), ending, script.fingerprint)
        self._require_device(document.context)
        for failure in document.failures().values():
            self.failure = f"{failure}\n{ending.last_words(_LAST_LINES)}".strip()
        return scrub(replace(document, entries=self._selected(document.entries)), invocation.flags)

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
            raise TrackError(f"--filter matches none of the application's rows, such as {entries[1]['name']}")
        return chosen

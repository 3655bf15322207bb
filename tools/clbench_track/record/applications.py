"""`record` for a configuration that has a `command`."""

import argparse
import hashlib
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from clbench_track.config import Config
from clbench_track.errors import Exit, TrackError
from clbench_track.git import try_git
from clbench_track.output import tell
from clbench_track.read.document import Document
from clbench_track.record.destination import Destination
from clbench_track.runner.arguments import make_application
from clbench_track.runner.build import build
from clbench_track.runner.project import commit_of
from clbench_track.runner.state import exclusive_machine


def record_application(config: Config, args: argparse.Namespace, destination: Destination) -> Exit:
    """A failure ends the recording, and its run is kept."""
    application = make_application(config, args)
    with exclusive_machine(), tempfile.TemporaryDirectory(prefix="clbench-track-") as cache:
        build(config, config.folder, "the project")
        commit = commit_of(config.folder) or "unknown"
        tell("Running the application once, to fill its caches")
        document, failure = application.measure(Path(cache))
        if failure and "device" not in document.context:
            raise TrackError(f"nothing to record: {failure}")
        origin = {"commit": commit, "label": args.label or "", **_edits(config.folder, commit, document)}
        for number in range(1, args.runs + 1):
            began = time.monotonic()
            if not failure:
                document, failure = application.measure(Path(cache))
            destination.save(replace(document, context=document.context | origin))
            if failure:
                tell(f"Run {number} failed: {failure}")
                break
            tell(f"Run {number} of {args.runs}: {time.monotonic() - began:.1f} s")
    return Exit.REGRESSION if failure else Exit.OK


def _edits(folder: Path, commit: str, document: Document) -> dict[str, str]:
    """Tells apart code that no commit names: by its edits or, outside git, by its kernels."""
    if commit.endswith("-dirty"):
        edits = try_git(folder, "diff", "--no-ext-diff", "--binary", "--submodule=diff", "HEAD") or ""
    elif commit == "unknown":
        commands = (command for entry in document.entries for command in entry.get("commands", ()))
        edits = str(sorted({(c["name"], c.get("code", ""), c.get("options", "")) for c in commands}))
    else:
        return {}
    return {"build_id": hashlib.sha256(edits.encode(errors="replace")).hexdigest()[:16]}

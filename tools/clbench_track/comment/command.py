"""`comment FILE`."""

import argparse
import os
from pathlib import Path
from urllib.parse import quote

from clbench_track import escape
from clbench_track.comment.services import RefusedError, thread_of
from clbench_track.errors import Exit, TrackError
from clbench_track.output import tell
from clbench_track.read.decode import read_text
from clbench_track.read.document import FormatError

_NO_VERDICT = "**The benchmarks could not be compared.** The job's log says why.\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The job's variables say where: GITHUB_TOKEN or GITLAB_TOKEN, and those that CI sets."
    parser.add_argument("file", metavar="FILE", type=Path, help="Markdown, as `ab` and `compare` write it")
    parser.add_argument("--name", default="", help="tells apart the comments of several jobs, such as a GPU")


def run(args: argparse.Namespace) -> int:
    """A comment that cannot be written never fails the job: the gate's own status does that."""
    thread = thread_of(os.environ)
    try:
        # A gate that broke down wrote no file, and its last verdict must not stay up.
        verdict = read_text(args.file) if args.file.exists() else _NO_VERDICT
    except FormatError as error:
        raise TrackError(f"{args.file}: {error}") from None
    text = f"### Benchmarks{f': {escape.markdown(args.name)}' if args.name else ''}\n\n{verdict}"
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(text)
    try:
        if thread.no_access:
            raise RefusedError(thread.no_access)
        thread.upsert(f"<!-- clbench-track:{quote(args.name, errors='surrogateescape')} -->", text)
    except RefusedError as error:
        tell(f"No comment was written: {error}." + " The job summary has it." * bool(summary))
    return Exit.OK

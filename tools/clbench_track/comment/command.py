"""`comment FILE`."""

import argparse
import os
from pathlib import Path

from clbench_track import escape, options
from clbench_track.comment.api import ServiceError, with_retries
from clbench_track.comment.services import Job, job_of
from clbench_track.comment.summary import add_to_job_summary
from clbench_track.errors import Exit, TrackError
from clbench_track.output import tell
from clbench_track.read.decode import read_bytes, to_text
from clbench_track.read.document import FormatError

_MOST_CHARACTERS = 65_000  # a comment on GitHub holds 65,536, and ours has a heading
_PENDING = "**There is no verdict yet.** The benchmarks are running, or their job was stopped.\n"
_NO_VERDICT = "**The benchmarks could not be compared.** The job's log says why.\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The job's variables say where: GITHUB_TOKEN or GITLAB_TOKEN, and those that CI sets."
    content = parser.add_mutually_exclusive_group(required=True)
    content.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, help="Markdown, as `ab` and `compare` write it"
    )
    content.add_argument(
        "--pending", action="store_true", help="take down an earlier verdict, before the benchmarks run"
    )
    parser.add_argument("--name", default="", help="tells apart the comments of several jobs, such as a GPU")
    parser.add_argument(
        "--number",
        metavar="N",
        type=options.positive_integer,
        help="the pull request or merge request (the one that this job is for)",
    )


def run(args: argparse.Namespace) -> int:
    """A comment that cannot be written never fails the job: the gate's own status does that."""
    job = job_of(os.environ, args.number)
    if job.is_cancelled:
        tell("No comment was written: the job was cancelled.")
        return Exit.OK
    verdict = _PENDING if args.pending else _NO_VERDICT
    try:
        if args.file and args.file.exists():  # a gate that broke down wrote none
            verdict = _read_verdict(args.file)
    finally:  # the last verdict must not stay up, even if this one cannot be read
        _post(job, args.name, verdict, args.pending)
    return Exit.OK


def _read_verdict(path: Path) -> str:
    try:
        text = to_text(read_bytes(path, 1 << 20))
    except FormatError as error:
        raise TrackError(f"{path}: {error}") from None
    verdict = escape.without_actions(text)  # a fork may have written it
    if len(verdict) > _MOST_CHARACTERS:
        raise TrackError(f"{path}: longer than a comment's limit of {_MOST_CHARACTERS:,} characters")
    return verdict


def _post(job: Job, name: str, verdict: str, is_pending: bool) -> None:
    whose = f": {escape.markdown(name)}" if name else ""
    which = f"For commit {escape.markdown(job.commit)}.\n\n" if job.commit else ""
    text = f"### Benchmarks{whose}\n\n{which}{verdict}"
    in_summary = not is_pending and add_to_job_summary(text)
    try:
        with_retries(lambda: job.find_thread().write(name, text, job.commit, job.run, may_add=not is_pending))
    except ServiceError as error:
        tell(f"No comment was written: {error}." + " The job summary has it." * in_summary)

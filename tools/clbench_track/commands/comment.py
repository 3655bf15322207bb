"""`comment FILE`."""

import argparse
import os
from pathlib import Path

from clbench_track.base.errors import Exit
from clbench_track.base.output import tell
from clbench_track.commands.options import values
from clbench_track.storage.comments.services import job_of
from clbench_track.storage.comments.verdict import post_verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The job's variables say where: GITHUB_TOKEN or GITLAB_TOKEN, and those that CI sets."
    content = parser.add_mutually_exclusive_group(required=True)
    content.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, help="Markdown, as `ab` and `compare` write it"
    )
    content.add_argument(
        "--pending", action="store_true", help="take down an earlier verdict, before the benchmarks run"
    )
    parser.add_argument(
        "--name", metavar="NAME", default="", help="tells apart the comments of several jobs, such as a GPU"
    )
    parser.add_argument(
        "--number",
        metavar="N",
        type=values.positive_integer,
        help="the pull request or merge request (the one that this job is for)",
    )


def run(args: argparse.Namespace) -> int:
    """A comment that cannot be written never fails the job: the gate's own status does that."""
    job = job_of(os.environ, args.number)
    if job.is_cancelled:
        tell("No comment was written: the job was cancelled.")
    else:
        post_verdict(job, args.name, args.file)
    return Exit.OK

"""`profile -o FILE -- COMMAND…`."""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.git import commit_of
from clbench_track.base.output import require_writable_file, tell, write_output
from clbench_track.base.process import Ending
from clbench_track.commands.options import values
from clbench_track.results.scrub import scrub
from clbench_track.results.writer import result_text
from clbench_track.subjects.application.attended import end_as, run_attended
from clbench_track.subjects.application.fingerprint import fingerprint
from clbench_track.subjects.application.journal import Journal, read_journals
from clbench_track.subjects.application.layer import find_layer, layer_environment
from clbench_track.subjects.application.result import make_document
from clbench_track.subjects.application.trace import trace_text
from clbench_track.views.profile import summary

_TRACED = 20_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND..."
    parser.epilog = "The application keeps its input and output, and its exit status becomes ours."
    add = parser.add_argument
    add(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        default=Path("profile.json"),
        help="the result file (profile.json)",
    )
    add("--trace", metavar="FILE", type=Path, help="also write each command's times, for `timeline`")
    add(
        "--trace-limit",
        metavar="N",
        type=values.positive_integer,
        default=_TRACED,
        help=f"how many commands of each process to trace ({_TRACED})",
    )
    add("--label", metavar="TEXT", default="", help="a name for this run in comparisons and reports")
    add(
        "--preload",
        action="store_true",
        help="get in by LD_PRELOAD, even where the system's loader has layers",
    )
    add(
        "--sample",
        choices=("always", "never"),
        help="time only some launches of a short kernel that has had many (default: except on a CPU)",
    )
    add("--quiet", action="store_true", help="print no table on standard error")
    add("application", metavar="COMMAND", nargs=argparse.REMAINDER, help="the application and its arguments")


def run(args: argparse.Namespace) -> int:
    command = args.application[1:] if args.application[:1] == ["--"] else args.application
    if not command:
        raise TrackError("name the application to run: clbench-track profile -o run.json -- COMMAND...")
    if args.trace and args.trace.resolve() == args.output.resolve():
        raise TrackError(f"--trace and --output both name {args.output}")
    for path in filter(None, (args.output, args.trace)):
        require_writable_file(path)
    layer, commit = find_layer(), commit_of(Path.cwd()) or "unknown"
    with tempfile.TemporaryDirectory(prefix="clbench-track-", ignore_cleanup_errors=True) as folder:
        traced = args.trace_limit if args.trace else 0
        environment = layer_environment(layer, Path(folder), args.preload, traced)
        if args.sample:
            environment["CLBENCH_PROFILE_SAMPLE"] = args.sample
        status = run_attended(command, environment)
        journals = read_journals(Path(folder))

    document = make_document(journals, Ending(status), fingerprint("", command, Path.cwd()))
    document = replace(document, context=document.context | {"commit": commit, "label": args.label})
    write_output(result_text(scrub(document, command)), args.output)
    if args.trace:
        _write_trace(journals, document.context.get("device", ""), args.trace, args.trace_limit)
    if not args.quiet:
        tell("\n".join([*summary(document), f"Wrote {args.output}"]))
    for failure in document.failures().values():
        tell(f"Warning: {args.output} is marked as failed, since {failure}.")
    return end_as(status)


def _write_trace(journals: Sequence[Journal], device: str, path: Path, limit: int) -> None:
    write_output(trace_text(journals, device), path)
    if (most := max((journal.commands for journal in journals), default=0)) > limit:
        tell(f"Warning: {path} holds the first {limit:,} of {most:,} commands; --trace-limit raises that.")

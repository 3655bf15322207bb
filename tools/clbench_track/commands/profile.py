"""`profile -o FILE -- COMMAND…`."""

import argparse
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.git import commit_of
from clbench_track.base.output import require_writable_file, tell, write_output
from clbench_track.commands.options import values
from clbench_track.results.scrub import scrub
from clbench_track.results.writer import result_text
from clbench_track.subjects.application.attended import end_as, run_attended
from clbench_track.subjects.application.fingerprint import fingerprint
from clbench_track.subjects.application.journal import Journal
from clbench_track.subjects.application.layer import find_layer, layer_environment
from clbench_track.subjects.application.result import make_document
from clbench_track.subjects.application.trace import trace_text
from clbench_track.views.profile import capture_hint, summary

_TRACED = 20_000
_RANK_VARIABLES = ("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID")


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
    argv = args.application[1:] if args.application[:1] == ["--"] else args.application
    if not argv:
        raise TrackError("name the application to run: clbench-track profile -o run.json -- COMMAND...")
    if args.trace and args.trace.resolve() == args.output.resolve():
        raise TrackError(f"--trace and --output both name {args.output}")
    output, trace = _for_this_rank(args.output), args.trace and _for_this_rank(args.trace)
    for path in filter(None, (output, trace)):
        require_writable_file(path)
    layer, commit = find_layer(), commit_of(Path.cwd()) or "unknown"
    with tempfile.TemporaryDirectory(prefix="clbench-track-", ignore_cleanup_errors=True) as folder:
        environment = layer_environment(layer, Path(folder), args.preload, args.trace_limit if trace else 0)
        if args.sample:
            environment["CLBENCH_PROFILE_SAMPLE"] = args.sample
        execution = run_attended(argv, environment, Path(folder))

    known_as = fingerprint("", argv, Path.cwd()) | {"commit": commit, "label": args.label}
    document = make_document({"": execution}, known_as)
    write_output(result_text(scrub(document, argv)), output)
    if trace:
        _write_trace(execution.journals, document.context.get("device", ""), trace, args.trace_limit)
    if not args.quiet:
        tell("\n".join([*summary(document), f"Wrote {output}", *capture_hint(document, argv, args.preload)]))
    if unmeasured := document.entries[0].get("unmeasured"):
        tell(f"Warning: {unmeasured}.")
    for failure in document.failures().values():
        tell(f"Warning: {output} is marked as failed, since {failure}.")
    return end_as(execution.ending.status or 0)


def _for_this_rank(path: Path) -> Path:
    """The ranks of a parallel job are all given one name. The first keeps it, as does a batch script."""
    rank = next(filter(None, map(os.environ.get, _RANK_VARIABLES)), "0")
    if not rank.isdecimal() or int(rank) == 0 or (path.exists() and not path.is_file()):
        return path
    stem, dot, suffixes = path.name.partition(".")
    return path.with_name(f"{stem}-rank{rank}{dot}{suffixes}")


def _write_trace(journals: Sequence[Journal], device: str, path: Path, limit: int) -> None:
    write_output(trace_text(journals, device), path)
    if (most := max((journal.commands for journal in journals), default=0)) > limit:
        tell(f"Warning: {path} holds the first {limit:,} of {most:,} commands; --trace-limit raises that.")

"""`profile -o FILE -- COMMAND…`."""

import argparse
import os
import resource
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from clbench_track import options
from clbench_track.errors import TrackError
from clbench_track.output import tell, write_output
from clbench_track.profile.fingerprint import fingerprint
from clbench_track.profile.journal import Journal, read_journals
from clbench_track.profile.layer import find_layer, layer_environment
from clbench_track.profile.result import failure_of, make_document
from clbench_track.profile.summary import summary
from clbench_track.profile.trace import trace_text
from clbench_track.record import store
from clbench_track.runner.process import Ending
from clbench_track.runner.project import commit_of
from clbench_track.runner.scrub import scrub

_TRACED = 20_000
_FROM_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
_PASSED_ON = (*_FROM_KEYBOARD, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)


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
        type=options.positive_integer,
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
        store.require_writable_file(path)
    layer, commit = find_layer(), commit_of(Path.cwd()) or "unknown"
    with tempfile.TemporaryDirectory(prefix="clbench-track-", ignore_cleanup_errors=True) as folder:
        traced = args.trace_limit if args.trace else 0
        environment = layer_environment(layer, Path(folder), args.preload, traced)
        if args.sample:
            environment["CLBENCH_PROFILE_SAMPLE"] = args.sample
        status = _run_as_given(command, environment)
        journals = read_journals(Path(folder))

    document = make_document(journals, Ending(status, "", ""), fingerprint("", command, Path.cwd()))
    document = replace(document, context=document.context | {"commit": commit, "label": args.label})
    write_output(store.as_text(scrub(document, command)), args.output)
    if args.trace:
        _write_trace(journals, document.context.get("device", ""), args.trace, args.trace_limit)
    if not args.quiet:
        tell("\n".join([*summary(document), f"Wrote {args.output}"]))
    if failure := failure_of(document):
        tell(f"Warning: {args.output} is marked as failed, since {failure}.")
    return _end_as(status)


def _run_as_given(command: Sequence[str], environment: Mapping[str, str]) -> int:
    """With our terminal and our open files. A signal that is meant for us goes to it, and we outlive it."""
    try:
        child = subprocess.Popen(command, env=environment, close_fds=False)
    except OSError as error:
        raise TrackError(f"cannot run {command[0]}: {error.strerror}") from None

    def pass_on(number: int, _: object) -> None:
        if number not in _FROM_KEYBOARD or not _has_keyboard():  # else it has had its own
            child.send_signal(number)

    before = {number: signal.signal(number, pass_on) for number in _PASSED_ON}
    try:
        return child.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _has_keyboard() -> bool:
    with suppress(OSError), Path("/dev/tty").open("rb") as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def _write_trace(journals: Sequence[Journal], device: str, path: Path, limit: int) -> None:
    write_output(trace_text(journals, device), path)
    if (most := max((journal.commands for journal in journals), default=0)) > limit:
        tell(f"Warning: {path} holds the first {limit:,} of {most:,} commands; --trace-limit raises that.")


def _end_as(status: int) -> int:
    """A shell, `make` or a test runner can tell a death by a signal from any exit status."""
    if status < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # ours would overwrite the application's
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
        return 128 - status
    return status

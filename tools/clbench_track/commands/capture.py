"""`capture -o DIR -- COMMAND…`."""

import argparse
import shlex
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from clbench_track.analysis.capture.cases import Outcome, write_case
from clbench_track.analysis.capture.choice import LEAST_SHARE, choose
from clbench_track.base.config import Config
from clbench_track.base.errors import Exit, TrackError
from clbench_track.base.output import tell
from clbench_track.base.units import count, some
from clbench_track.commands.options import values
from clbench_track.storage.captures import CaptureFolder
from clbench_track.subjects.application.attended import end_as, run_attended
from clbench_track.subjects.application.journal import Tally
from clbench_track.subjects.application.layer import find_layer, layer_environment
from clbench_track.subjects.capture.replay import device_like
from clbench_track.subjects.capture.saved import capture_variables, read_saved
from clbench_track.subjects.opening import list_devices
from clbench_track.subjects.project import prepare
from clbench_track.subjects.subject import Invocation
from clbench_track.views.capture import summary

_STALL_SECONDS = 900.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND..."
    parser.epilog = "The cases hold the application's data. Its input, output and results are left alone."
    add = parser.add_argument
    add("-o", "--output", metavar="DIR", type=Path, default=Path("capture"), help="the folder (capture)")
    add(
        "--kernel",
        metavar="NAME",
        action="append",
        default=[],
        help="a kernel to save; it may hold * and ?, and be repeated (all with 1%% of the kernels' time)",
    )
    add("--limit", metavar="SIZE", type=values.size, default=1 << 30, help="of one launch's arrays (1G)")
    add("--preload", action="store_true", help="as for profile")
    add("--executable", metavar="FILE", help="the clbench that replays the cases")
    add("application", metavar="COMMAND", nargs=argparse.REMAINDER, help="the application and its arguments")


def run(args: argparse.Namespace) -> int:
    argv = args.application[1:] if args.application[:1] == ["--"] else args.application
    if not argv:
        raise TrackError("name the application to run: clbench-track capture -o DIR -- COMMAND...")
    layer = find_layer()
    invocation = prepare(Invocation(Path(), (), None, None, _STALL_SECONDS), Config(), args.executable)[0]
    folder = CaptureFolder(args.output)
    # The arrays wait on the disk where they will stay, since /tmp may be small.
    with (
        tempfile.TemporaryDirectory(prefix="clbench-track-", ignore_cleanup_errors=True) as journals,
        tempfile.TemporaryDirectory(prefix=".saving-", dir=folder.path, ignore_cleanup_errors=True) as saved,
    ):
        environment = layer_environment(layer, Path(journals), args.preload)
        environment |= capture_variables(Path(saved), args.kernel, args.limit)
        execution = run_attended(argv, environment, Path(journals))
        if status := execution.ending.status:
            tell(f"Warning: the application {execution.ending.describe()}.")
        tallies = [tally for journal in execution.journals for tally in journal.tallies if tally.is_kernel]
        choices = choose(read_saved(Path(saved)), tallies)
        least = 0 if args.kernel or not choices else min(LEAST_SHARE, choices[0].share)
        devices = list_devices(invocation) if choices else []
        outcomes = [
            write_case(choice, folder, replace(invocation, device=device_like(choice.saved.device, devices)))
            for choice in choices
            if choice.share >= least
        ]

    if outcomes:
        tell("\n".join(summary(outcomes)))
    if minor := [choice.saved.kernel for choice in choices[len(outcomes) :]]:
        tell(f"Left out, with under {LEAST_SHARE:.0%} each: {some(minor)}. --kernel=NAME captures one.")
    missed = _missed(args.kernel, tallies, {choice.saved.kernel for choice in choices})
    for message in missed:
        tell(f"Warning: {message}.")
    if written := sum(1 for outcome in outcomes if outcome.path and not outcome.replay.failure):
        cases = shlex.quote(f"--cases={folder.path}")
        tell(f"Wrote {count(written, 'case')}, with the application's data. Next: clbench-track tune {cases}")
    return end_as(status) if status else _status(outcomes, bool(args.kernel), bool(missed))


def _missed(patterns: Sequence[str], tallies: Sequence[Tally], saved: set[str]) -> list[str]:
    seen = sorted({tally.name for tally in tallies})
    if not seen:
        return [
            "no kernel was launched. If the application brings a loader that has no layers, try --preload"
        ]
    matches = {
        pattern: {name for name in seen if fnmatchcase(name, pattern)} for pattern in patterns or ["*"]
    }
    messages = [
        f"no kernel is named {each}; there are {some(seen, 20)}" for each in matches if not matches[each]
    ]
    if lost := sorted(set().union(*matches.values()) - saved):
        messages.append(
            f"nothing was saved of {some(lost)}. The causes can be a command buffer, a native kernel, a crash"
            " or a full disk"
        )
    return messages


def _status(outcomes: Sequence[Outcome], by_name: bool, has_missed: bool) -> int:
    if any(outcome.replay.failure for outcome in outcomes):
        return Exit.REGRESSION
    captured = [outcome.path is not None for outcome in outcomes]
    return Exit.OK if (all(captured) and not has_missed if by_name else any(captured)) else Exit.BAD_INPUT

"""`ab BASE NEW`."""

import argparse
import random
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from clbench_track import options
from clbench_track.ab.builds import executable_for
from clbench_track.ab.revisions import WORKING_TREE, Revision, resolve_sides
from clbench_track.ab.rounds import Contender, run_rounds
from clbench_track.compare.command import add_gate_arguments
from clbench_track.compare.policy import Policy
from clbench_track.compare.verdicts import Comparison, Verdict
from clbench_track.config import find_config
from clbench_track.errors import Exit, TrackError
from clbench_track.git import has_edits
from clbench_track.model import Run
from clbench_track.output import tell
from clbench_track.read import to_run
from clbench_track.record import store
from clbench_track.render import publish
from clbench_track.runner.arguments import add_run_arguments, make_suite
from clbench_track.runner.build import BuildError
from clbench_track.runner.measure import Measurer
from clbench_track.runner.progress import step
from clbench_track.runner.state import exclusive_builds, exclusive_machine


class UntestableError(TrackError):
    """NEW does not build, or lacks the benchmarks: a commit for `git bisect` to skip."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("base", metavar="BASE", help="a git revision or an executable")
    parser.add_argument("new", metavar="NEW", nargs="?", help="the same, or . for the working tree (.)")
    parser.add_argument(
        "--budget", metavar="TIME", type=options.duration, default=600.0, help="time to measure for (10m)"
    )
    parser.add_argument(
        "--max-runs",
        metavar="N",
        type=options.positive_integer,
        default=32,
        help="most processes a side (32)",
    )
    parser.add_argument("--keep", metavar="DIR", type=Path, help="keep the results in DIR/base and DIR/new")
    parser.add_argument("--rebuild", action="store_true", help="build even a revision that is in the cache")
    parser.add_argument("--bisect", action="store_true", help="exit as `git bisect run` expects")
    add_gate_arguments(parser)
    add_run_arguments(parser, device_help="the device for both sides, as for clbench")


def run(args: argparse.Namespace) -> int:
    if not args.bisect:
        return _compare(args).exit_status
    try:
        return _bisect_status(_compare(args))
    except UntestableError as error:
        tell(f"Skipping this commit: {error}")
        return Exit.UNTESTABLE


def _compare(args: argparse.Namespace) -> Comparison:
    config = find_config(args.config)
    suite = make_suite(Path(), args)
    base, new = resolve_sides(args.base, args.new, config)
    if isinstance(new, Revision) and args.new == "HEAD" and has_edits(new.source.folder):
        tell(f"HEAD leaves out your uncommitted edits; to measure them, give {WORKING_TREE} as NEW.")
    _check_outputs(args.keep, args.output)

    builds = any(isinstance(side, Revision) for side in (base, new))
    with exclusive_machine(), exclusive_builds() if builds else nullcontext():
        base_measurer = Measurer(replace(suite, executable=executable_for(base, config, args.rebuild)))
        try:
            executable = executable_for(new, config, args.rebuild)
        except BuildError as error:
            raise UntestableError(error) from None
        try:
            new_measurer = Measurer(replace(suite, executable=executable))
        except TrackError as error:  # BASE has accepted the same flags
            raise UntestableError(error) from None
        if not set(base_measurer.names) & set(new_measurer.names):
            raise UntestableError("nothing in common: no selected benchmark is on both sides")
        section = run_rounds(
            _contender("BASE", base, base_measurer, args.keep),
            _contender("NEW", new, new_measurer, args.keep),
            Policy(config, args.threshold, strict=args.strict),
            args.max_runs,
            args.budget,
            random.Random(),
        )
    comparison = Comparison((section,), strict=args.strict)
    publish(comparison, args.format, args.output)
    return comparison


def _check_outputs(keep: Path | None, output: Path | None) -> None:
    if output and not output.exists():
        store.require_writable(output.parent)
    if output and output.is_dir():
        raise TrackError(f"cannot write {output}: it is a folder")
    for folder in (keep / "base", keep / "new") if keep else ():
        store.require_writable(folder)
        if any(folder.iterdir()):
            raise TrackError(
                f"{folder} already holds files; give --keep a new folder, so that runs do not mix"
            )


def _contender(role: str, side: Revision | Path, measurer: Measurer, keep: Path | None) -> Contender:
    def measure(names: Sequence[str], number: int, deadline: float) -> Run:
        with step(f"Round {number}, {role}", len(names), fleeting=True) as on_progress:
            document = measurer.measure(names, on_progress, deadline)
        return to_run(store.save(document, keep / role.lower()) if keep else Path(role), document)

    return Contender(str(side) if isinstance(side, Path) else side.title, measurer.names, measure)


def _bisect_status(comparison: Comparison) -> Exit:
    """Bad is slower. A commit whose benchmarks fail has no speed to judge."""
    if any(row.is_regression and row.verdict is Verdict.SLOWER for row in comparison.judgements):
        return Exit.REGRESSION
    measured = any(row.change is not None for row in comparison.judgements)
    return Exit.OK if measured and comparison.exit_status is Exit.OK else Exit.UNTESTABLE

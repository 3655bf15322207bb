"""`ab BASE NEW`."""

import argparse
import shlex
import time
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path

from clbench_track import options
from clbench_track.ab.applications import ApplicationTrial
from clbench_track.ab.no_baseline import NoBaselineError, has_other_recipe, judge_alone
from clbench_track.ab.revisions import WORKING_TREE, Revision, behind_warnings, resolve_sides
from clbench_track.ab.rounds import Limits
from clbench_track.ab.sides import KEPT_FOLDERS
from clbench_track.ab.subjects import Subject, subject_for
from clbench_track.ab.trial import Trial, UntestableError
from clbench_track.compare.accept import from_trailers
from clbench_track.compare.command import add_gate_arguments, make_policy
from clbench_track.compare.outcome import Comparison
from clbench_track.compare.policy import FailOn
from clbench_track.compare.verdicts import Section, Verdict
from clbench_track.config import Config, find_config
from clbench_track.errors import Exit, TrackError
from clbench_track.git import has_edits
from clbench_track.output import tell
from clbench_track.record import store
from clbench_track.render import publish
from clbench_track.runner.arguments import add_run_arguments, make_application, make_suite
from clbench_track.runner.build import BuildError, is_executable
from clbench_track.runner.state import exclusive_builds, exclusive_machine
from clbench_track.units import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "base", metavar="BASE", help="a git revision, an executable, or BRANCH... for where NEW left BRANCH"
    )
    parser.add_argument(
        "new", metavar="NEW", nargs="?", help="a git revision, an executable, or . for the working tree (.)"
    )
    for side in ("base", "new"):
        parser.add_argument(
            f"--{side}-flag",
            metavar="FLAG",
            action="append",
            default=[],
            help=f"a flag for {side.upper()} alone, as in --{side}-flag=--params=tuned.json",
        )
    parser.add_argument(
        "--all", action="store_true", help="time even the rows whose device work is identical"
    )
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
    sides = [
        argparse.Namespace(**vars(args) | {"flags": args.flags + own})
        for own in (args.base_flag, args.new_flag)
    ]
    applications = [make_application(config, side) for side in sides if config.command]
    suites = [make_suite(Path(), side) for side in sides if not config.command]
    base, new = _resolve(args, config)
    if isinstance(new, Revision) and args.new == "HEAD" and has_edits(new.source.folder):
        tell(f"HEAD leaves out your uncommitted edits; to measure them, give {WORKING_TREE} as NEW.")
    policy, notes = make_policy(args, config), tuple[str, ...]()
    # A bisection looks for a slowdown even if it was meant, and may visit commits that lack BASE.
    if isinstance(base, Revision) and isinstance(new, Revision) and not args.bisect:
        accepted = from_trailers(new.source.folder, base.source.commit, new.source.commit)
        policy, notes = make_policy(args, config, accepted), behind_warnings(base, new)
    # Both sides of a suite are asked for the same rows, so one that NEW lacks has been removed.
    policy = replace(
        policy, interleaved=True, fail_on=policy.fail_on | ({FailOn.MISSING} if suites else set())
    )
    _check_outputs(args.keep, args.output)

    builds = any(isinstance(side, Revision) for side in (base, new))
    with exclusive_machine(), exclusive_builds() if builds else nullcontext(), ExitStack() as loans:

        def judge(subjects: list[Subject], trial: Callable[[tuple[Subject, Subject]], Section]) -> Section:
            try:
                young = subject_for(new, subjects[1], config, args.rebuild, loans)
            except BuildError as error:
                raise UntestableError(error) from None
            try:
                return trial((subject_for(base, subjects[0], config, args.rebuild, loans), young))
            except (BuildError, NoBaselineError) as error:
                is_plain = not (args.bisect or args.base_flag or args.base == WORKING_TREE)
                if not is_plain or isinstance(base, Path) or has_other_recipe(base, config):
                    raise  # the fault may lie in what the user gave, and not in BASE's commit
                return judge_alone(young, error, titles, policy, args.keep)

        def from_now() -> Limits:
            return Limits(args.max_runs, args.budget, time.monotonic())

        titles = _title(base, args.base_flag, config), _title(new, args.new_flag, config)
        if applications:
            section = judge(
                applications, lambda pair: ApplicationTrial(pair, titles, policy, from_now(), args.keep).run()
            )
        else:
            section = judge(
                suites, lambda pair: Trial(pair, titles, policy, from_now(), args.all, args.keep).run()
            )
    comparison = Comparison((replace(section, notes=(*section.notes, *notes)),), policy)
    publish(comparison, args.format, args.output, args.show)
    return comparison


def _resolve(args: argparse.Namespace, config: Config) -> tuple[Revision | Path, Revision | Path]:
    """Flags for one side are enough to set an executable against itself."""
    if args.new is None and (args.base_flag or args.new_flag) and is_executable(Path(args.base)):
        return resolve_sides(args.base, args.base, config)
    return resolve_sides(args.base, args.new, config)


def _title(side: Revision | Path, flags: list[str], config: Config) -> str:
    """An application's arguments may hold secrets, so they are only counted."""
    own = (
        f"with {count(len(flags), 'argument')} of its own" if flags and config.command else shlex.join(flags)
    )
    return f"{side if isinstance(side, Path) else side.title} {own}".rstrip()


def _check_outputs(keep: Path | None, outputs: list[Path]) -> None:
    for output in outputs:
        store.require_writable_file(output)
    for folder in (keep / name for name in KEPT_FOLDERS) if keep else ():
        store.require_writable(folder)
        if any(folder.iterdir()):
            raise TrackError(
                f"{folder} already holds files; give --keep a new folder, so that runs do not mix"
            )


def _bisect_status(comparison: Comparison) -> Exit:
    """Bad is slower, and good is a pass. Any other commit has no speed to judge, or an undecided one."""
    if any(row.is_regression and row.verdict is Verdict.SLOWER for row in comparison.judgements):
        return Exit.REGRESSION
    return Exit.OK if comparison.outcome == "PASS" else Exit.UNTESTABLE

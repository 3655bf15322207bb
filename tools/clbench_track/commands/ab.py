"""`ab BASE NEW`."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clbench_track.analysis.ab.contest import KEPT_FOLDERS
from clbench_track.analysis.ab.rounds import Limits
from clbench_track.analysis.ab.sides import Entrant, build_and_judge
from clbench_track.analysis.ab.trial import Trial, UntestableError
from clbench_track.analysis.compare.accept import from_trailers
from clbench_track.analysis.compare.outcome import Comparison
from clbench_track.analysis.compare.policy import FailOn
from clbench_track.analysis.compare.verdicts import Verdict
from clbench_track.base.config import Config, find_config
from clbench_track.base.errors import Exit, TrackError
from clbench_track.base.git import has_edits
from clbench_track.base.output import require_writable, require_writable_file, tell
from clbench_track.commands.options import values
from clbench_track.commands.options.gate import add_gate_arguments, make_policy
from clbench_track.commands.options.running import add_run_arguments, make_invocation
from clbench_track.results.case_file import holds_cases
from clbench_track.stats.intervals import MOST_RUNS
from clbench_track.storage.checkouts.revisions import (
    WORKING_TREE,
    Revision,
    behind_warnings,
    own_config,
    resolve_sides,
)
from clbench_track.subjects.project import for_flags, own_clbench
from clbench_track.views.comparison.formats import publish

_SUITE_RUNS = 32


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "base",
        metavar="BASE",
        help="a git revision, an executable, case files, or BRANCH... for where NEW left BRANCH",
    )
    parser.add_argument("new", metavar="NEW", nargs="?", help="the same, or . for the working tree (.)")
    for side in ("base", "new"):
        parser.add_argument(
            f"--{side}-flag",
            metavar="FLAG",
            action="append",
            default=[],
            help=f"a flag for {side.upper()} alone, as in --{side}-flag=--params=tuned.json",
        )
    parser.add_argument(
        "--all", action="store_true", help="time in full even the rows that run alike on both sides"
    )
    parser.add_argument(
        "--budget", metavar="TIME", type=values.duration, default=600.0, help="time to measure for (10m)"
    )
    parser.add_argument(
        "--max-runs",
        metavar="N",
        type=values.positive_integer,
        help=f"most processes a side ({_SUITE_RUNS}, or {MOST_RUNS} of an application)",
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
    old, young = _entrants(args)
    base, new, config = old.code, young.code, young.config
    if isinstance(new, Revision) and args.new == "HEAD" and has_edits(new.source.folder):
        tell(f"HEAD leaves out your uncommitted edits; to measure them, give {WORKING_TREE} as NEW.")
    policy, notes = make_policy(args, config), tuple[str, ...]()
    # A bisection looks for a slowdown even if it was meant, and may visit commits that lack BASE.
    if isinstance(base, Revision) and isinstance(new, Revision) and not args.bisect:
        accepted = from_trailers(new.source.folder, base.source.commit, new.source.commit)
        policy, notes = make_policy(args, config, accepted), behind_warnings(base, new)
    # Both sides of a suite are asked for the same rows, so one that NEW lacks has been removed.
    fail_on = policy.fail_on | (set() if config.shell_lines else {FailOn.MISSING})
    policy = replace(policy, interleaved=True, times_all=args.all, fail_on=fail_on)
    _check_outputs(args.keep, args.output)

    # A process of a suite times each row many times, and one of an application times the whole once.
    limits = Limits(args.max_runs or (MOST_RUNS if config.shell_lines else _SUITE_RUNS), args.budget)
    trial = Trial((old.title, young.title), policy, limits, args.all, args.keep)
    section = build_and_judge(old, young, trial, args.rebuild, args.bisect or args.base == WORKING_TREE)
    comparison = Comparison((replace(section, notes=(*section.notes, *notes)),), policy)
    publish(comparison, args.format, args.output, args.show)
    return comparison


def _entrants(args: argparse.Namespace) -> list[Entrant]:
    own_flags = args.base_flag, args.new_flag
    flags = (*args.flags, *args.base_flag, *args.new_flag)
    found = for_flags(find_config(args.config), flags)
    sides = _resolve(args, found)
    are_cases = [isinstance(side, Path) and holds_cases(side) for side in sides]
    if all(are_cases):
        config, program = replace(found, shell_lines={}), own_clbench()
        return [
            Entrant(
                program,
                config,
                make_invocation(args, config, (*own, f"--cases={side}")),
                own,
                str(side),
            )
            for side, own in zip(sides, own_flags, strict=True)
        ]
    if any(are_cases):
        raise TrackError("give case files as both BASE and NEW, or give revisions and --cases=PATH")
    return [
        Entrant(side, config, make_invocation(args, config, own), own)
        for side, config, own in zip(sides, _configs(*sides, found, flags), own_flags, strict=True)
    ]


def _resolve(args: argparse.Namespace, config: Config) -> tuple[Revision | Path, Revision | Path]:
    """Flags for one side are enough to set an executable, or case files, against itself."""
    if args.new is None and (args.base_flag or args.new_flag):
        sides = resolve_sides(args.base, args.base, config)
        if isinstance(sides[0], Path):
            return sides
    return resolve_sides(args.base, args.new, config)


def _configs(
    base: Revision | Path, new: Revision | Path, found: Config, flags: Sequence[str]
) -> tuple[Config, Config]:
    """Each side is built and run by its own, where it has one. NEW's also sets the gate."""
    try:
        young = for_flags(own_config(new, found) or found, flags)
    except TrackError as error:
        raise UntestableError(error) from None
    if young != found:
        tell(f"NEW sets the gate by its own version of {found.path}.")
    try:
        return for_flags(own_config(base, found) or young, flags), young
    except TrackError as error:  # NEW may be the commit that mends it
        tell(f"Warning: {error}. BASE gets NEW's configuration.")
        return young, young


def _check_outputs(keep: Path | None, outputs: list[Path]) -> None:
    for output in outputs:
        require_writable_file(output)
    for folder in (keep / name for name in KEPT_FOLDERS) if keep else ():
        require_writable(folder)
        if any(folder.iterdir()):
            raise TrackError(
                f"{folder} already holds files; give --keep a new folder, so that results do not mix"
            )


def _bisect_status(comparison: Comparison) -> Exit:
    """Bad is slower, and good is a pass. Any other commit has no speed to judge, or an undecided one."""
    if any(row.is_regression and row.verdict is Verdict.SLOWER for row in comparison.judgements):
        return Exit.REGRESSION
    return Exit.OK if comparison.outcome == "PASS" else Exit.UNTESTABLE

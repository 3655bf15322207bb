"""`compare BASE NEW`, and the gate's options, which `ab` shares."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clbench_track import options
from clbench_track.compare.accept import Acceptance, between_runs, parse_acceptance
from clbench_track.compare.comparison import compare_runs
from clbench_track.compare.policy import FailOn, Policy
from clbench_track.config import Config, find_config
from clbench_track.errors import TrackError
from clbench_track.identify import identify_sides
from clbench_track.read import read_runs
from clbench_track.render import FORMATS, publish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "base", metavar="BASE", type=Path, help="a result file, or a folder with one a process"
    )
    parser.add_argument("new", metavar="NEW", type=Path, help="the same for the code to be judged")
    parser.add_argument(
        "--filter", metavar="REGEX", type=options.name_filter, help="compare only these names"
    )
    parser.add_argument(
        "--config",
        metavar="FILE",
        type=Path,
        help="the project's TOML file (the nearest)",
    )
    parser.add_argument(
        "--time", choices=("real", "cpu"), default="real", help="which time to compare (real)"
    )
    add_gate_arguments(parser)


def add_gate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threshold", metavar="PERCENT", type=options.percent, help="the smallest change that matters (5)"
    )
    parser.add_argument(
        "--strict", action="store_true", help="exit 3 unless the closing line is PASS or FAIL"
    )
    parser.add_argument(
        "--fail-on",
        metavar="KINDS",
        type=_fail_on,
        action="extend",
        default=[],
        help=f"exit 1 also for any of these, separated by commas: {', '.join(FailOn)}",
    )
    parser.add_argument(
        "--accept",
        metavar="REGEX",
        type=_acceptance,
        action="append",
        default=[],
        help="these rows may be slower or gone this once, as may those in an Accept-Slowdown: trailer",
    )
    parser.add_argument(
        "--show",
        choices=("changed", "all"),
        default="changed",
        help="which rows a long table lists (changed)",
    )
    parser.add_argument(
        "--format", choices=FORMATS, help="default: what the output's name implies, else text"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="write that format here, and print the text table; may be repeated",
    )


def make_policy(args: argparse.Namespace, config: Config, accepted: Sequence[Acceptance] = ()) -> Policy:
    """From the options of `add_gate_arguments`."""
    return Policy(
        config,
        args.threshold,
        strict=args.strict,
        fail_on=frozenset(args.fail_on),
        accepted=(*args.accept, *accepted),
    )


def run(args: argparse.Namespace) -> int:
    config = find_config(args.config)
    base, new = (read_runs(path, f"{args.time}_time") for path in (args.base, args.new))
    base, new = identify_sides(base, new, config)
    for output in args.output:
        if output.resolve() in {run.path.resolve() for run in base + new}:
            raise TrackError(f"--output would overwrite the results in {output}")
    accepted = between_runs(base, new, (Path(), new[0].path.parent))
    policy = replace(make_policy(args, config, accepted), selects=args.filter)
    comparison = compare_runs(base, new, policy, (str(args.base), str(args.new)))
    publish(comparison, args.format, args.output, args.show)
    return comparison.exit_status


def _fail_on(text: str) -> list[FailOn]:
    try:
        return [FailOn(word.strip()) for word in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected some of {','.join(FailOn)}, not {text!r}") from None


def _acceptance(text: str) -> Acceptance:
    try:
        return parse_acceptance(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None

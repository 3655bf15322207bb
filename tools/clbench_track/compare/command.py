"""`compare BASE NEW`, and the gate's options, which `ab` shares."""

import argparse
from pathlib import Path

from clbench_track import options
from clbench_track.compare.comparison import compare_runs
from clbench_track.compare.policy import Policy
from clbench_track.config import load_config
from clbench_track.errors import TrackError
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
    parser.add_argument("--config", metavar="FILE", type=Path, help="TOML: thresholds and ignores by name")
    parser.add_argument(
        "--time", choices=("real", "cpu"), default="real", help="which time to compare (real)"
    )
    add_gate_arguments(parser)


def add_gate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threshold", metavar="PERCENT", type=options.percent, help="the smallest change that matters (5)"
    )
    parser.add_argument(
        "--strict",
        action="store_true",
        help="exit 3 if a row is inconclusive or missing, or the devices differ",
    )
    parser.add_argument("--format", choices=FORMATS, default="text", help="the output format (text)")
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="write that format here, and print the text table"
    )


def run(args: argparse.Namespace) -> int:
    policy = Policy(load_config(args.config), args.threshold, args.filter, args.strict)
    base, new = (read_runs(path, f"{args.time}_time") for path in (args.base, args.new))
    if args.output and args.output.resolve() in {run.path.resolve() for run in base + new}:
        raise TrackError(f"--output would overwrite the results in {args.output}")
    comparison = compare_runs(base, new, policy, (str(args.base), str(args.new)))
    publish(comparison, args.format, args.output)
    return comparison.exit_status

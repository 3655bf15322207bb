"""`compare BASE NEW`."""

import argparse
from dataclasses import replace
from pathlib import Path

from clbench_track.analysis.compare.accept import between_results
from clbench_track.analysis.compare.comparison import compare_results
from clbench_track.base.config import find_config
from clbench_track.base.errors import TrackError
from clbench_track.commands.options import values
from clbench_track.commands.options.gate import add_gate_arguments, make_policy
from clbench_track.results.identify import identify_sides
from clbench_track.results.read.files import read_results
from clbench_track.views.comparison.formats import publish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "base", metavar="BASE", type=Path, help="a result file, or a folder with one a process"
    )
    parser.add_argument("new", metavar="NEW", type=Path, help="the same for the code to be judged")
    parser.add_argument("--filter", metavar="REGEX", type=values.name_filter, help="compare only these names")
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


def run(args: argparse.Namespace) -> int:
    config = find_config(args.config)
    base, new = (read_results(path, f"{args.time}_time") for path in (args.base, args.new))
    base, new = identify_sides(base, new, config)
    for output in args.output:
        if output.resolve() in {result.path.resolve() for result in base + new}:
            raise TrackError(f"--output would overwrite the results in {output}")
    accepted = between_results(base, new, (Path(), new[0].path.parent))
    policy = replace(make_policy(args, config, accepted), selects=args.filter)
    comparison = compare_results(base, new, policy, (str(args.base), str(args.new)))
    publish(comparison, args.format, args.output, args.show)
    return comparison.exit_status

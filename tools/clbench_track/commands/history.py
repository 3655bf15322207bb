"""`history DIR`."""

import argparse
from pathlib import Path

from clbench_track.analysis.compare.policy import DEFAULT_THRESHOLD
from clbench_track.analysis.history.outages import find_outages
from clbench_track.analysis.history.series import build_series
from clbench_track.analysis.history.steps import find_steps
from clbench_track.analysis.history.turnover import find_turnovers
from clbench_track.base.config import find_config
from clbench_track.base.errors import Exit, TrackError
from clbench_track.base.output import write_output
from clbench_track.base.terminal import Terminal
from clbench_track.commands.options import values
from clbench_track.commands.options.sources import add_reader_arguments, make_reader
from clbench_track.results.identify import identify
from clbench_track.views import history


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="DIR", type=Path, help="a folder of results, searched to any depth"
    )
    add_reader_arguments(parser)
    parser.add_argument(
        "--threshold",
        metavar="PERCENT",
        type=values.percent,
        default=DEFAULT_THRESHOLD,
        help="the smallest step to report (5)",
    )
    parser.add_argument("--filter", metavar="REGEX", type=values.name_filter, help="only these names")
    parser.add_argument(
        "--repo",
        metavar="DIR",
        type=Path,
        help="the git repository that orders the commits and has --store (DIR's, or this one)",
    )
    parser.add_argument(
        "--branch",
        metavar="REVISION",
        help="follow this one's first parents (HEAD, or a trunk that extends it)",
    )
    parser.add_argument("--config", metavar="FILE", type=Path, help="TOML: renames and devices (the nearest)")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="the output format (text)")


def run(args: argparse.Namespace) -> int:
    if args.repo and not args.repo.is_dir():
        raise TrackError(f"--repo: {args.repo} is not a folder")
    config = find_config(args.config)
    results = identify(make_reader(args, args.repo or Path()).read(args.paths), config)
    every = build_series(
        results, [args.repo] if args.repo else [*args.paths[:1], Path()], config.renames, args.branch
    )
    names = {series: list(filter(args.filter, series.names)) for series in every}
    shown = [series for series in every if names[series] or not series.points]
    if not shown:
        where = args.store or ", ".join(map(str, args.paths))
        raise TrackError(
            f"{where} has no benchmarks{' that match --filter' if args.filter else ' of its own'}"
        )
    findings = {
        series: history.Findings(
            find_steps(series, args.threshold, names[series]),
            find_outages(series, names[series]),
            find_turnovers(series, names[series]),
        )
        for series in shown
    }
    write_output(
        history.as_json(findings) if args.format == "json" else history.as_text(findings, Terminal.detect())
    )
    return Exit.OK

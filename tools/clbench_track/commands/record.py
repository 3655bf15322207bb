"""`record`."""

import argparse
from pathlib import Path

from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.history.news import find_news
from clbench_track.analysis.record import Recorder
from clbench_track.base.config import Config, find_config
from clbench_track.base.errors import Exit
from clbench_track.base.output import write_output
from clbench_track.base.state import exclusive_machine
from clbench_track.commands.options import values
from clbench_track.commands.options.running import add_run_arguments, make_invocation
from clbench_track.commands.options.sources import add_store_arguments, store_of
from clbench_track.stats.intervals import USUAL_RUNS
from clbench_track.storage.destination import Destination
from clbench_track.subjects.project import for_flags, prepare
from clbench_track.views.history import announce


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, help="the results folder (results, or none with --store)"
    )
    parser.add_argument("--executable", metavar="FILE", help="run this instead of building the project")
    add_store_arguments(parser, "commit the results to this git branch, and push it")
    parser.add_argument(
        "--runs",
        metavar="N",
        type=values.positive_integer,
        help=f"how many processes to run ({USUAL_RUNS}, or 1 with --simulate)",
    )
    parser.add_argument("--label", metavar="TEXT", help="a name for these results in comparisons and reports")
    parser.add_argument(
        "--threshold",
        metavar="PERCENT",
        type=values.percent,
        help="with --store, the smallest lasting step to report (5)",
    )
    add_run_arguments(parser, device_help="as for clbench, or `all` for every device")


def run(args: argparse.Namespace) -> int:
    store, config = store_of(args), find_config(args.config)
    config = config if args.executable else for_flags(config, args.flags)
    policy = Policy(config, args.threshold)
    invocation = make_invocation(args, Config() if args.executable else config)
    folder = args.output or (None if store else Path("results"))
    with Destination(folder, store) as destination, exclusive_machine():
        invocation, commit = prepare(invocation, config, args.executable)
        runs = args.runs or (1 if invocation.simulates else USUAL_RUNS)
        status = Recorder(destination, policy, runs, commit, args.label).record(invocation)
    if store and (delivery := store.push()):
        write_output("".join(f"{store.branch}:{path}\n" for path in delivery.paths))
        for news in find_news(store, delivery, policy):
            announce(news)
            status = max(status, Exit.REGRESSION if news.slowdowns else Exit.OK)
    return status

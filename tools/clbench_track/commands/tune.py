"""`tune`."""

import argparse
from pathlib import Path

from clbench_track.analysis.tune.tuning import Settings, tune
from clbench_track.base.config import Config, find_config
from clbench_track.base.errors import Exit, TrackError
from clbench_track.base.output import write_output
from clbench_track.base.state import exclusive_machine
from clbench_track.commands.options import values
from clbench_track.commands.options.running import add_run_arguments, make_invocation
from clbench_track.subjects.project import for_flags, prepare
from clbench_track.views.tune import render

_REFUSED = {
    "--params": "it starts from the values in the file of -o",
    "--no-verify": "a wrong kernel is often the fastest",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        metavar="TIME",
        type=values.duration,
        default=300.0,
        help="time to search and confirm (5m)",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="PATH",
        type=Path,
        default=Path("tuned.json"),
        help="the file for --params, or a folder with one for each model (tuned.json)",
    )
    parser.add_argument(
        "--threshold",
        metavar="PERCENT",
        type=values.percent,
        default=0.02,
        help="the smallest gain worth keeping (2)",
    )
    parser.add_argument(
        "--jobs",
        metavar="N",
        type=values.positive_integer,
        help="processes that compile at once (by the cores)",
    )
    parser.add_argument("--restart", action="store_true", help="set aside what earlier tunings have tried")
    parser.add_argument("--executable", metavar="FILE", help="run this instead of building the project")
    add_run_arguments(parser, device_help="as for clbench")


def run(args: argparse.Namespace) -> int:
    for flag in args.flags:
        if why := _REFUSED.get(name := flag.partition("=")[0].replace("_", "-")):
            raise TrackError(f"tune cannot pass on {name}: {why}")
    config = Config() if args.executable else for_flags(find_config(args.config), args.flags)
    if config.shell_lines:
        raise TrackError(f"{config.path} names an application: `capture` its kernels, and give --cases")
    invocation = make_invocation(args, Config())
    settings = Settings(args.output, args.budget, args.threshold, args.jobs, args.timeout, args.restart)
    with exclusive_machine():
        tuning = tune(prepare(invocation, config, args.executable)[0], settings)
    write_output(render(tuning))
    return Exit.REGRESSION if tuning.has_failed else Exit.OK

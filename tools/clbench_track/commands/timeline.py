"""`timeline`: draws traces as one offline page."""

import argparse
from pathlib import Path

from clbench_track.base.errors import Exit, TrackError
from clbench_track.commands.options.pages import add_page_arguments, deliver
from clbench_track.results.read.trace import read_trace
from clbench_track.views.timeline.page import render


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("traces", nargs="+", type=Path, metavar="FILE", help="a trace written by clbench --trace=FILE")
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("timeline.html"),
        metavar="FILE",
        help="default: %(default)s",
    )
    add_page_arguments(parser, title="Command timeline")


def run(args: argparse.Namespace) -> int:
    every = [traced for path in args.traces for traced in read_trace(path)]
    chosen = [traced for traced in every if args.filter(traced.name)]
    if not chosen:
        raise TrackError(f"--filter matches no traced benchmark; the first is {every[0].name}")
    deliver(render(chosen, args.title), args.output, inputs=args.traces)
    return Exit.OK

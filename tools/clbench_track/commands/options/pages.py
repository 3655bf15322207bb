"""What the commands that write pages share: two options, and writing the output."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell, write_output
from clbench_track.commands.options.values import name_filter


def add_page_arguments(parser: argparse.ArgumentParser, title: str) -> None:
    add = parser.add_argument
    add("--filter", type=name_filter, default="", metavar="REGEX", help="only benchmarks whose name matches")
    add("--title", default=title, metavar="TEXT", help="the page's heading")


def deliver(text: str, output: Path | None, inputs: Iterable[Path]) -> None:
    """Writes to `output`, or to standard output, but never over what was read."""
    if output and output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise TrackError(f"{output} is one of the inputs; give -o another name")
    write_output(text, output)
    if output and output.is_file():
        tell(f"Wrote {output}")

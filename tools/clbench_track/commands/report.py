"""`report`: puts result files side by side."""

import argparse
from pathlib import Path

from clbench_track.analysis.report.survey import Survey, read_survey
from clbench_track.base.config import find_config
from clbench_track.base.errors import Exit
from clbench_track.base.output import implied_format, tell
from clbench_track.base.terminal import Terminal
from clbench_track.commands.options.pages import add_page_arguments, deliver
from clbench_track.commands.options.sources import add_reader_arguments, make_reader
from clbench_track.views.report import page, side_by_side

_FORMATS = ("html", "text", "markdown", "csv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="a result file, or a folder of them")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="default: report.html, or standard output for a table",
    )
    add("--format", choices=_FORMATS, help="default: what the output's name implies, else html")
    add("--baseline", default="", metavar="DEVICE", help="part of the name of the device that ratios are to")
    add("--reference", action="store_true", help="add the recorded devices that ship with this tool")
    add("--config", type=Path, metavar="FILE", help="TOML: renames and devices (the nearest)")
    add_reader_arguments(parser)
    add_page_arguments(parser, title="Benchmark report")


def run(args: argparse.Namespace) -> int:
    config, reader = find_config(args.config), make_reader(args)
    survey = read_survey(args.paths, args.filter, args.baseline, config, reader, args.reference)
    form = args.format or implied_format(args.output, _FORMATS, "html")
    output = args.output or (Path("report.html") if form == "html" else None)
    deliver(_render(survey, form, args), output, survey.files)
    if form in ("html", "csv"):
        for card in survey.slow_cards:
            tell(f"Slow card: {card.sentence}")
    return Exit.OK


def _render(survey: Survey, form: str, args: argparse.Namespace) -> str:
    match form:
        case "text":
            return side_by_side.render_text(survey, Terminal() if args.output else Terminal.detect())
        case "markdown":
            return side_by_side.render_markdown(survey)
        case "csv":
            return side_by_side.render_csv(survey)
    return page.render(survey, args.title)

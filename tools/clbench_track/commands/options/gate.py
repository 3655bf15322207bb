"""The gate's options, which `compare` and `ab` share."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from clbench_track.analysis.compare.accept import Acceptance, parse_acceptance
from clbench_track.analysis.compare.policy import FailOn, Policy
from clbench_track.base.config import Config
from clbench_track.commands.options import values
from clbench_track.views.comparison.formats import FORMATS


def add_gate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threshold", metavar="PERCENT", type=values.percent, help="the smallest change that matters (5)"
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
        type=values.checked(parse_acceptance),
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


def _fail_on(text: str) -> list[FailOn]:
    try:
        return [FailOn(word.strip()) for word in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected some of {','.join(FailOn)}, not {text!r}") from None

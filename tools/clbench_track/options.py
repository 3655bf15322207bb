"""Value types for command-line options."""

import argparse
import math
import re
from collections.abc import Callable

from clbench_track.config import parse_pattern, parse_percent

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}


def percent(text: str) -> float:
    """`2.5` or `2.5%`, as a fraction."""
    try:
        return parse_percent(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def name_filter(text: str) -> Callable[[str], bool]:
    """A regular expression to search names for. As in Google Benchmark, a leading `-` negates it."""
    try:
        pattern = parse_pattern(text.removeprefix("-"))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return lambda name: bool(pattern.search(name)) != text.startswith("-")


def duration(text: str) -> float:
    """`90`, `90s`, `10m` or `1h`, in seconds."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?)([smh]?)", text)
    if not match or not 0 < float(match[1]) < math.inf:
        raise argparse.ArgumentTypeError(f"expected a time above zero, such as 90, 90s or 10m, not {text!r}")
    return float(match[1]) * _SECONDS[match[2]]


def positive_integer(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a whole number above zero, not {text!r}")
    return int(text)

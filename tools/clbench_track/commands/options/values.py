"""Value types for command-line options."""

import argparse
import math
import re
from collections.abc import Callable
from typing import TypeVar

from clbench_track.base.config import parse_percent
from clbench_track.base.names import selector

_Value = TypeVar("_Value")
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}


def checked(parse: Callable[[str], _Value]) -> Callable[[str], _Value]:
    """Makes argparse show the message of a ValueError."""

    def parse_option(text: str) -> _Value:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse_option


percent = checked(parse_percent)
name_filter = checked(selector)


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


def size(text: str) -> int:
    """`4096`, `64K`, `500M` or `2G`, in bytes."""
    match = re.fullmatch(r"([0-9]{1,10})(?:([KMG])(?:iB)?)?", text)
    if not match or int(match[1]) == 0:
        raise argparse.ArgumentTypeError(f"expected a size above zero, such as 500M or 2G, not {text!r}")
    return int(match[1]) << 10 * " KMG".index(match[2] or " ")

"""Finds the generated stretches of a Markdown page, and replaces them."""

import re
from collections.abc import Callable

from clbench_track.base.errors import TrackError

_OPENING = re.compile(r"<!--\s*figures:(.*?)-->\s*")
_CLOSING = re.compile(r"<!--\s*/figures\s*-->\s*")


def fill(page: str, generate: Callable[[str], str]) -> str:
    """Puts `generate(request)` between each pair of markers. Markers in a code block are only text."""
    output: list[str] = []
    opened_at = None
    in_code = False
    for number, line in enumerate(page.splitlines(keepends=True), 1):
        in_code ^= line.lstrip().startswith("```")
        if not in_code and (opening := _OPENING.fullmatch(line)):
            if opened_at:
                break
            opened_at = number
            try:
                output += [line, f"\n{generate(opening[1].strip())}\n\n"]
            except TrackError as error:
                raise TrackError(f"line {number}: {error}") from None
        elif not in_code and _CLOSING.fullmatch(line):
            if not opened_at:
                raise TrackError(f"line {number}: this marker closes nothing")
            opened_at = None
            output.append(line)
        elif not opened_at:
            output.append(line)
    if opened_at:
        raise TrackError(f"line {opened_at}: this marker has no <!-- /figures --> on a line of its own")
    return "".join(output)

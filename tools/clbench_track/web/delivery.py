"""Writes a page or a table where the user asked for it."""

from collections.abc import Iterable
from pathlib import Path

from clbench_track.errors import TrackError
from clbench_track.output import tell, write_output


def deliver(text: str, output: Path | None, inputs: Iterable[Path]) -> None:
    """Writes to `output`, or to standard output, but never over what was read."""
    if output and output.is_file() and any(output.samefile(path) for path in inputs):
        raise TrackError(f"{output} is one of the inputs; give -o another name")
    write_output(text, output)
    if output and output.is_file():
        tell(f"Wrote {output}")

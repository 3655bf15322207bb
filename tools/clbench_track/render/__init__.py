"""Renders a comparison in each output format."""

import importlib
from collections.abc import Sequence
from pathlib import Path

from clbench_track.compare.outcome import Comparison
from clbench_track.output import implied_format, is_stdout, write_output
from clbench_track.render import text
from clbench_track.terminal import Terminal

# Each module has render(comparison, show_all) -> str. They load on demand, since the page needs Plotly.
FORMATS = {
    "text": "clbench_track.render.text",
    "markdown": "clbench_track.render.markdown",
    "json": "clbench_track.render.json_output",
    "csv": "clbench_track.render.csv_output",
    "junit": "clbench_track.render.junit",
    "html": "clbench_track.report.comparison",
}


def publish(comparison: Comparison, chosen: str | None, paths: Sequence[Path], show: str = "changed") -> None:
    """Prints the chosen format; or writes each of `paths`, and prints the text table for the log."""
    show_all = show == "all"
    outputs = [(path, chosen or implied_format(path, FORMATS, "text")) for path in paths or [Path("-")]]
    if not any(is_stdout(path) for path, _ in outputs):
        outputs.insert(0, (Path("-"), "text"))
    for path, form in outputs:
        if form == "text" and is_stdout(path):
            write_output(text.render(comparison, show_all, Terminal.detect()))
        else:
            write_output(importlib.import_module(FORMATS[form]).render(comparison, show_all), path)

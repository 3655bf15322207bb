"""Renders a comparison in each output format."""

import importlib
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


def publish(
    comparison: Comparison, output_format: str | None, path: Path | None, show: str = "changed"
) -> None:
    """Prints the chosen format; or writes it to `path`, and prints the text table for whoever is watching."""
    output_format = output_format or implied_format(path, FORMATS, "text")
    to_file, show_all = not is_stdout(path), show == "all"
    if to_file or output_format == "text":
        write_output(text.render(comparison, show_all, Terminal.detect()))
    if to_file or output_format != "text":
        write_output(importlib.import_module(FORMATS[output_format]).render(comparison, show_all), path)

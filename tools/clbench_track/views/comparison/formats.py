"""Renders a comparison in each output format."""

import importlib
from collections.abc import Sequence
from pathlib import Path

from clbench_track.analysis.compare.outcome import Comparison
from clbench_track.base.output import implied_format, is_stdout, write_output
from clbench_track.base.terminal import Terminal
from clbench_track.views.comparison import text

# Each module has render(comparison, show_all) -> str. They load on demand, since the page needs Plotly.
FORMATS = {
    "text": "clbench_track.views.comparison.text",
    "markdown": "clbench_track.views.comparison.markdown",
    "json": "clbench_track.views.comparison.json_output",
    "csv": "clbench_track.views.comparison.csv_output",
    "junit": "clbench_track.views.comparison.junit",
    "html": "clbench_track.views.comparison.page",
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

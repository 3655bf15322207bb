"""The comparison for a terminal or a log."""

from collections.abc import Iterator

from clbench_track.analysis.compare.outcome import Comparison
from clbench_track.analysis.compare.verdicts import Judgement, Section, Verdict
from clbench_track.base.terminal import TableRow, Terminal
from clbench_track.views.comparison import cells

_ROW_STYLES = {
    Verdict.FAILED: "bold red",
    Verdict.SLOWER: "red",
    Verdict.INCONCLUSIVE: "yellow",
    Verdict.MISSING: "yellow",
    Verdict.FASTER: "green",
    Verdict.SKIPPED: "dim",
}
_CONCLUSION_STYLES = {"PASS": "bold green", "FAIL": "bold red"}
_PLAIN = Terminal()


def render(comparison: Comparison, show_all: bool = False, terminal: Terminal = _PLAIN) -> str:
    lines: list[str] = []
    for section in comparison.sections:
        lines += terminal.paragraph(f"BASE  {cells.describe(section.base)}")
        lines += terminal.paragraph(f"NEW   {cells.describe(section.new)}")
        lines += ["", *_table(section, show_all, terminal), ""]
        for sentence in cells.summary(section):
            lines += terminal.paragraph(sentence)
        if len(comparison.sections) > 1:
            lines.append("")
    for note in comparison.notes:
        lines += terminal.paragraph(note)
    lines += terminal.paragraph(
        comparison.conclusion, _CONCLUSION_STYLES.get(comparison.outcome, "bold yellow")
    )
    return "\n".join(lines) + "\n"


def _table(section: Section, show_all: bool, terminal: Terminal) -> Iterator[str]:
    listed, folded = cells.fold(section, show_all)
    if listed:
        texts = cells.table_cells(listed, section)
        rows = [TableRow(own, _style(row), cells.remarks(row, section)) for row, own in texts]
        yield from terminal.table(cells.HEADER, rows, cells.TEXT_COLUMNS)
    if folded:
        yield from terminal.paragraph(f"{cells.describe_folded(folded)} --show=all lists them.", "dim")


def _style(row: Judgement) -> str:
    return "red" if row.fails_on else "" if row.exemption else _ROW_STYLES.get(row.verdict, "")

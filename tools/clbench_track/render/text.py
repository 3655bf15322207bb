"""The comparison for a terminal or a log."""

from clbench_track.compare.verdicts import Comparison, Verdict
from clbench_track.errors import Exit
from clbench_track.render import cells
from clbench_track.terminal import TableRow, Terminal

_ROW_STYLES = {
    Verdict.FAILED: "bold red",
    Verdict.SLOWER: "red",
    Verdict.INCONCLUSIVE: "yellow",
    Verdict.MISSING: "yellow",
    Verdict.FASTER: "green",
    Verdict.SKIPPED: "dim",
}
_CONCLUSION_STYLES = {Exit.OK: "bold green", Exit.REGRESSION: "bold red", Exit.UNSETTLED: "bold yellow"}
_PLAIN = Terminal()


def render(comparison: Comparison, terminal: Terminal = _PLAIN) -> str:
    lines: list[str] = []
    for section in comparison.sections:
        lines += terminal.paragraph(f"BASE  {cells.describe(section.base)}")
        lines += terminal.paragraph(f"NEW   {cells.describe(section.new)}")
        rows = [
            TableRow(
                texts, "" if row.exemption else _ROW_STYLES.get(row.verdict, ""), cells.remarks(row, section)
            )
            for row, texts in cells.table_cells(section)
        ]
        lines += ["", *terminal.table(cells.HEADER, rows, cells.TEXT_COLUMNS), ""]
        for sentence in cells.summary(section):
            lines += terminal.paragraph(sentence)
        if len(comparison.sections) > 1:
            lines.append("")
    for note in comparison.notes:
        lines += terminal.paragraph(note)
    lines += terminal.paragraph(comparison.conclusion, _CONCLUSION_STYLES[comparison.exit_status])
    return "\n".join(lines) + "\n"

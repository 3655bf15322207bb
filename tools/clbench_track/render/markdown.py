"""The comparison for a job summary or a pull request."""

from collections.abc import Iterator, Sequence

from clbench_track.compare.verdicts import Comparison, Section, Verdict
from clbench_track.escape import markdown
from clbench_track.render import cells
from clbench_track.units import count

_QUIET = (Verdict.SAME, Verdict.SKIPPED)
_MOST_QUIET_ROWS_UNFOLDED = 10


def render(comparison: Comparison) -> str:
    blocks = [block for section in comparison.sections for block in _section(section)]
    blocks += map(markdown, comparison.notes)
    return "\n\n".join([*blocks, f"**{markdown(comparison.conclusion)}**"]) + "\n"


def _section(section: Section) -> Iterator[str]:
    base, new = (markdown(cells.describe(side)) for side in (section.base, section.new))
    yield f"- **Base:** {base}\n- **New:** {new}"
    loud: list[str] = []
    quiet: list[str] = []
    for row, texts in cells.table_cells(section):
        escaped = [markdown(text) for text in (*texts, "; ".join(cells.remarks(row, section)))]
        if row.is_regression:
            escaped[-2] = f"**{escaped[-2]}**"
        (quiet if row.verdict in _QUIET else loud).append(_line(escaped))
    if len(quiet) <= _MOST_QUIET_ROWS_UNFOLDED:
        yield _table(loud + quiet)
    else:
        if loud:
            yield _table(loud)
        title = f"{count(len(quiet), 'row')} the same or skipped"
        yield f"<details><summary>{title}</summary>\n\n{_table(quiet)}\n\n</details>"
    yield from map(markdown, cells.summary(section))


def _table(lines: list[str]) -> str:
    rule = [":--" if i in cells.TEXT_COLUMNS else "--:" for i in range(len(cells.HEADER))]
    return "\n".join([_line([*cells.HEADER, "Notes"]), _line([*rule, ":--"]), *lines])


def _line(texts: Sequence[str]) -> str:
    return f"| {' | '.join(texts)} |"

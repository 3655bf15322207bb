"""The comparison for a job summary or a pull request."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from clbench_track.analysis.compare.outcome import Comparison, tally
from clbench_track.analysis.compare.verdicts import Judgement, Section
from clbench_track.base.escape import markdown
from clbench_track.base.units import count
from clbench_track.views.comparison import cells

# A comment on GitHub holds 65,536 characters. This leaves room for a heading, however they are counted.
_MOST_BYTES = 64_000
_LONGEST_CELL = 1000
_LONGEST_SENTENCE = 2000
_ELSEWHERE = "The other formats have everything."


def render(comparison: Comparison, show_all: bool = False) -> str:
    """Where everything does not fit, the rows that matter least go first, and the conclusion never."""
    sections = sorted(comparison.sections, key=lambda s: min(map(cells.rank, s.judgements), default=()))
    tables = [_Table(section, show_all) for section in sections]
    notes = [_text(note) for note in comparison.notes[:5]]

    def page(most_tables: int, most_rows: int, with_folded: bool) -> str:
        blocks = [block for table in tables[:most_tables] for block in table.blocks(most_rows, with_folded)]
        if left_out := len(tables) - most_tables:
            blocks.append(f"Left out for length: {count(left_out, 'device')}. {_ELSEWHERE}")
        return "\n\n".join([*blocks, *notes, f"**{_text(comparison.conclusion)}**"]) + "\n"

    every = len(comparison.judgements)
    if _fits(whole := page(len(tables), every, True)):
        return whole
    most_tables = _most(len(tables), lambda number: page(number, 3, False))
    return page(most_tables, _most(every, lambda number: page(most_tables, number, False)), False)


class _Table:
    """One section, with its rows already made into lines."""

    def __init__(self, section: Section, show_all: bool) -> None:
        self.section = section
        self.listed, self.folded = cells.fold(section, show_all)
        self.lines = [self._line(*pair) for pair in cells.table_cells([*self.listed, *self.folded], section)]

    def blocks(self, most_rows: int, with_folded: bool) -> Iterator[str]:
        base, new = (_text(cells.describe(side)) for side in (self.section.base, self.section.new))
        yield f"- **Base:** {base}\n- **New:** {new}"
        if shown := min(len(self.listed), most_rows):
            yield _table(self.lines[:shown])
        if left_out := self.listed[shown:]:
            kinds = ", ".join(f"{number} {word}" for word, number in tally(left_out).items())
            yield f"Left out for length: {count(len(left_out), 'row')} ({kinds}). {_ELSEWHERE}"
        if self.folded:
            yield _text(cells.describe_folded(self.folded))
        if self.folded and with_folded:
            table = _table(self.lines[len(self.listed) :])
            yield f"<details><summary>Show those {len(self.folded)} rows</summary>\n\n{table}\n\n</details>"
        yield from map(_text, cells.summary(self.section))

    def _line(self, row: Judgement, texts: Sequence[str]) -> str:
        remarks = "; ".join(cells.remarks(row, self.section))
        escaped = [_text(text, _LONGEST_CELL) for text in (*texts, remarks)]
        if row.fails:
            escaped[-2] = f"**{escaped[-2]}**"
        return _line(escaped)


def _fits(page: str) -> bool:
    return len(page.encode()) <= _MOST_BYTES


def _most(limit: int, page: Callable[[int], str]) -> int:
    """The largest number up to `limit` whose page fits."""
    return bisect_left(range(1, limit + 1), True, key=lambda number: not _fits(page(number)))


def _text(text: str, most: int = _LONGEST_SENTENCE) -> str:
    """Cut in the middle, since both a name and the closing line say much at their ends."""
    escaped = markdown(text)
    kept = most
    while len(escaped.encode()) > most:
        kept //= 2
        escaped = f"{markdown(text[:kept])} … {markdown(text[-kept:])}"
    return escaped


def _table(lines: Sequence[str]) -> str:
    rule = [":--" if i in cells.TEXT_COLUMNS else "--:" for i in range(len(cells.HEADER))]
    return "\n".join(chain([_line([*cells.HEADER, "Notes"]), _line([*rule, ":--"])], lines))


def _line(texts: Sequence[str]) -> str:
    return f"| {' | '.join(texts)} |"

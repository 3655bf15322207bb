"""Text tables. Rich measures and colours the cells; its own Table needs seconds for a thousand rows."""

import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style

from clbench_track.base.escape import printable

_GAP = "  "
_INDENT = "    "


@dataclass(frozen=True)
class TableRow:
    cells: Sequence[str]
    style: str = ""
    remarks: Sequence[str] = ()  # shown on lines of their own, below the cells


@dataclass(frozen=True)
class Terminal:
    """The default is a file or a pipe: no colour, and lines of any length."""

    width: int | None = None
    colour: bool = False

    @classmethod
    def detect(cls) -> Self:
        console = Console()
        colour = console.color_system is not None and not console.no_color
        return cls(console.width if console.is_terminal else None, colour)

    def line(self, text: str, style: str = "") -> str:
        text = printable(text)
        return Style.parse(style).render(text) if style and self.colour else text

    def paragraph(self, text: str, style: str = "", indent: str = "") -> Iterator[str]:
        """Wraps at spaces. A command is left whole on its own line, so that it can be copied."""
        if self.width is None:
            yield self.line(indent + text, style)
            return
        prose, colon, command = printable(text).partition(": clbench-track ")
        wrapper = textwrap.TextWrapper(
            self.width, indent, indent, break_long_words=False, break_on_hyphens=False
        )
        yield from (self.line(line, style) for line in wrapper.wrap(prose + colon[:1]))
        if command:
            yield self.line(f"{_INDENT}clbench-track {command}", style)

    def table(self, header: Sequence[str], rows: Sequence[TableRow], left: Collection[int]) -> Iterator[str]:
        """Drops empty columns. In a narrow terminal, the first cell of each row gets its own line."""
        every = [TableRow(header, "bold"), *rows]
        cells = [[printable(cell) for cell in row.cells] for row in every]
        shown = [i for i in range(len(header)) if any(row[i] for row in cells[1:])]
        widths = {i: max(cell_len(row[i]) for row in cells) for i in shown}
        stacked = self.width is not None and sum(widths.values()) + len(_GAP) * (len(shown) - 1) > self.width

        def pad(cell: str, column: int) -> str:
            space = " " * (widths[column] - cell_len(cell))
            return cell + space if column in left else space + cell

        for row, texts in zip(every, cells, strict=True):
            padded = [pad(texts[i], i) for i in shown]
            if stacked:
                yield self.line(texts[0], row.style)
                padded[0] = ""
            yield self.line(_GAP.join(padded).rstrip(), row.style)
            for remark in row.remarks:
                yield from self.paragraph(remark, "dim", _INDENT)

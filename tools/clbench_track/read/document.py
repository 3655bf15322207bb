"""What the JSON and CSV parsers hand on: a file's entries, not yet interpreted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Entry = dict[str, Any]


@dataclass(frozen=True)
class Document:
    context: dict[str, Any]
    entries: list[Entry]
    line_of: Callable[[int], int]  # the line on which the entry with this index starts


class FormatError(Exception):
    """A fault in a file's content. The caller adds the file's name."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause if line is None else f"line {line}: {cause}")


class NotResultsError(FormatError):
    """A sound file of another kind, such as a trace. In a folder it is passed over."""


class OtherToolError(NotResultsError):
    """Another benchmark tool's results. In a folder they are named, and passed over."""


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def finite(value: Any) -> float | None:
    """The bound also keeps out integers too large for a float, and leaves room to multiply."""
    return float(value) if type(value) in (float, int) and -1e100 < value < 1e100 else None


def text_of(entry: Entry, key: str) -> str:
    value = entry.get(key)
    return value if isinstance(value, str) else ""

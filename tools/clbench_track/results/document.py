"""What the JSON and CSV parsers hand on: a file's entries, not yet interpreted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from clbench_track.base.errors import FormatError

Entry = dict[str, Any]


@dataclass(frozen=True)
class Document:
    context: dict[str, Any]
    entries: list[Entry]
    line_of: Callable[[int], int] = lambda _: 1  # the line on which the entry with this index starts

    def failures(self) -> dict[str, str]:
        """Each failed benchmark's message."""
        return {name_of(e): str(e.get("error_message")) for e in self.entries if e.get("error_occurred")}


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


def name_of(entry: Entry) -> str:
    return str(entry.get("run_name") or entry.get("name"))

"""The output of `--benchmark_format=csv`, also after a spreadsheet has saved it."""

import csv
import io
import re
from collections import defaultdict

from clbench_track.base.errors import FormatError
from clbench_track.results.document import Document, Entry, line_at

# A line with a `name` column, up to the end of its `real_time` column.
_HEADER = re.compile(
    r'^(?=(?:.*?[,;\t|])?? *"?name"? *(?:[,;\t|]|$)).*?\breal_time\b"? *.?', re.MULTILINE | re.I
)
_CONTEXT = re.compile(r"^([\w./-]+): ?(.*)$", re.MULTILINE)
_DATE = re.compile(r"^\d{4}-\d\d-\d\d[T ][\d:+Z-]+", re.MULTILINE)
_TEXT_COLUMNS = {"name", "time_unit", "label", "error_occurred", "error_message"}
_STANDARD_COLUMNS = _TEXT_COLUMNS | {
    "iterations",
    "real_time",
    "cpu_time",
    "bytes_per_second",
    "items_per_second",
}
_SEARCH_LENGTH = 1 << 20


def find_csv(text: str) -> re.Match[str] | None:
    """The start of the header, past the context and any log lines."""
    return _HEADER.search(text, 0, _SEARCH_LENGTH)


def parse_csv(text: str, found: re.Match[str]) -> Document:
    start = found.start()
    context = dict(_CONTEXT.findall(text, 0, start))
    if date := _DATE.search(text, 0, start):
        context["date"] = date[0]

    table = text[start:]
    lines_before = line_at(text, start) - 1
    try:  # only the first columns are shown to it, since a counter's name may hold any delimiter
        delimiter = csv.Sniffer().sniff(found[0], ",;\t|").delimiter
    except csv.Error as error:
        raise FormatError(f"invalid CSV: {error}", lines_before + 1) from None
    reader = csv.reader(io.StringIO(table), delimiter=delimiter, skipinitialspace=True, strict=True)
    whole_lines = table.count("\n")  # a last line with no end may be a row that was cut short
    entries, lines = [], []
    try:
        header = [_column(cell) for cell in next(reader)]
        for cells in reader:
            is_log_line = len(cells) == 1 and reader.line_num <= whole_lines
            if not is_log_line and any(map(str.strip, cells)) and [_column(cell) for cell in cells] != header:
                entries.append(_entry(header, cells, decimal_comma=delimiter != ","))
                lines.append(lines_before + reader.line_num)
    except (csv.Error, ValueError) as error:
        raise FormatError(f"invalid CSV: {error}", lines_before + reader.line_num) from None
    if not _HEADER.search(text, found.end()):  # else several runs were joined
        _mark_namesakes(entries)
    return Document(context, entries, lines.__getitem__)


def _mark_namesakes(entries: list[Entry]) -> None:
    """CSV numbers no repetitions. They have a mean and equal iterations, which namesakes lack."""
    iterations = defaultdict(set)
    for entry in entries:
        iterations[entry.get("name")].add(entry.get("iterations"))
    for entry in entries:
        if len(iterations[entry.get("name")] - {None}) > 1 and f"{entry.get('name')}_mean" not in iterations:
            entry["repetition_index"] = 0


def _column(cell: str) -> str:
    name = cell.strip()
    return name.lower() if name.lower() in _STANDARD_COLUMNS else name


def _entry(header: list[str], cells: list[str], decimal_comma: bool) -> Entry:
    entry: Entry = {
        key: cell.strip() for key, cell in zip(header, cells, strict=False) if key and cell.strip()
    }
    # The library fills error_occurred only on rows that did not run, and gives those no counters.
    flag = entry.pop("error_occurred", "").lower()
    if flag == "true":
        entry["error_occurred"] = True
    elif flag == "false" and "real_time" not in entry:
        entry.update(skipped=True, skip_message=entry.pop("error_message", ""))
    elif len(cells) < len(header) or any(cell.strip() for cell in cells[len(header) :]):
        raise ValueError(f"{len(cells)} cells under {len(header)} columns; was the file cut short?")
    for key in entry.keys() & set(header) - _TEXT_COLUMNS:
        entry[key] = _number(entry[key], decimal_comma)
    return entry


def _number(cell: str, decimal_comma: bool) -> float | str:
    """A cell that is no number stays text, and is refused later if it was a time."""
    try:
        return float(cell.replace(",", ".") if decimal_comma else cell)
    except ValueError:
        return cell

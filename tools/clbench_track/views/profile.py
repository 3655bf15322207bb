"""The table that `profile` prints when the application has ended."""

from collections.abc import Iterator

from clbench_track.base.names import short_name
from clbench_track.base.terminal import TableRow, Terminal
from clbench_track.base.units import count, format_rate, format_time
from clbench_track.results.document import Document, Entry

_HEADER = ("Command", "Launches", "Median", "Total", "Share", "Rate")
_MOST_LISTED = 15


def summary(document: Document) -> Iterator[str]:
    whole, *rest = document.entries
    shapes = sorted((entry for entry in rest if not entry.get("is_total")), key=lambda e: -e["total_ns"])
    if not shapes:
        return
    rows = [
        TableRow(
            (
                short_name(entry["name"]),
                f"{entry['launches']:,}",
                "" if entry.get("skipped") else format_time(entry["real_time"]),
                format_time(entry["total_ns"]),
                f"{entry['total_ns'] / (whole['total_ns'] or 1):.1%}",
                format_rate(entry["GB/s"], "GB/s") if "GB/s" in entry else "",
            ),
            remarks=list(_remarks(entry)),
        )
        for entry in shapes[:_MOST_LISTED]
    ]
    yield ""
    yield from Terminal().table(_HEADER, rows, left=(0,))
    if len(shapes) > _MOST_LISTED:
        yield f"and {len(shapes) - _MOST_LISTED} more"
    commands, time = count(whole["launches"], "command"), format_time(whole["total_ns"])
    yield f"{commands} took {time} on {document.context['board']}."


def _remarks(entry: Entry) -> Iterator[str]:
    yield from (entry[key] for key in ("warning", "skip_message") if key in entry)
    if "launches_timed" in entry:
        yield f"estimated from {entry['launches_timed']:,} launches; --sample=never times them all"

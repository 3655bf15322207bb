"""The table that `profile` prints when the application has ended."""

import os
import shlex
from collections.abc import Iterator, Sequence

from clbench_track.base.names import short_name
from clbench_track.base.terminal import TableRow, Terminal
from clbench_track.base.units import count, format_bytes, format_rate, format_time
from clbench_track.results.application import EXACT_FIGURES, TIME_SHARES
from clbench_track.results.document import Document, Entry

_HEADER = ("Command", "Launches", "Median", "Total", "Share", "Rate")
_MOST_LISTED = 15
_FAR_LONGER = 1000  # times the median


def summary(document: Document) -> Iterator[str]:
    wall, span, *rest = document.entries
    shapes = sorted((entry for entry in rest if not entry.get("is_total")), key=lambda e: -e["total_ns"])
    if not shapes:
        return
    whole = next(entry for entry in rest if entry["part_of"] == span["name"])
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
    devices = len({entry["axes"].get("device") for entry in shapes})
    yield f"{commands} took {time} on {f'{devices} devices: ' * (devices > 1)}{document.context['board']}."
    times = (format_time(entry["real_time"]) for entry in (wall, span))
    yield "The run took {}, and {} from its first command to its last.".format(*times)
    shares = (f"{title} {format_time(wall[key])}" for key, title in TIME_SHARES.items() if wall[key])
    yield f"Time: {', '.join(shares)}."
    sizes = (f"{format_bytes(wall[key])} {title}" for key, title in EXACT_FIGURES.items() if "bytes" in key)
    yield f"Memory: {', '.join(sizes)}."
    if wall["refused_calls"]:
        yield f"{count(wall['refused_calls'], 'call')} {wall['label']}."


def capture_hint(document: Document, argv: Sequence[str], preload: bool) -> Iterator[str]:
    """Arguments may hold secrets, so only a terminal gets them, and no log."""
    totals = (entry for entry in document.entries if entry.get("is_total") and "-" not in entry["family"])
    if top := max(totals, key=lambda entry: entry["total_ns"], default=None):
        shown = argv if os.isatty(2) or len(argv) == 1 else [argv[0], "ARGUMENTS..."]
        words = shlex.join([f"--kernel={top['family']}", *["--preload"] * preload, "--", *shown])
        yield f"To time, edit and tune {top['family']} by itself: clbench-track capture -o capture {words}"


def _remarks(entry: Entry) -> Iterator[str]:
    yield from (entry[key] for key in ("warning", "skip_message") if key in entry)
    if "launches_timed" in entry:
        yield f"estimated from {entry['launches_timed']:,} launches; --sample=never times them all"
    longest = entry.get("quantiles_ns", [0])[-1]
    if longest > max(_FAR_LONGER * entry["real_time"], entry["total_ns"] / 2):
        yield (
            f"warning: one launch took {format_time(longest)}. If the driver was compiling the kernel then,"
            " a second run will find it in the cache"
        )

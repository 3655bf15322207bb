"""The table that `capture` prints when it has replayed its cases."""

from collections.abc import Iterator, Sequence

from clbench_track.analysis.capture.cases import Outcome
from clbench_track.base.terminal import TableRow, Terminal
from clbench_track.base.units import format_time

_HEADER = ("Case", "Share", "Application", "Replay", "Result")
_MOST_LINES = 6  # of a compiler's log


def summary(outcomes: Sequence[Outcome]) -> Iterator[str]:
    yield ""
    yield from Terminal().table(_HEADER, list(map(_row, outcomes)), left=(0, 4))


def _row(outcome: Outcome) -> TableRow:
    choice, replay = outcome.choice, outcome.replay
    result = "FAILED" if replay.failure else "verified" if replay.is_verified else "not verified"
    cells = (
        str(outcome.path or choice.saved.kernel),
        f"{choice.share:.1%}",
        *(format_time(time) if time else "" for time in (choice.time_ns, replay.time_ns)),
        result if outcome.path else "not captured",
    )
    return TableRow(
        cells, remarks=[line for each in outcome.remarks for line in each.splitlines()[:_MOST_LINES]]
    )

"""The side-by-side table for a terminal, a pull request or a spreadsheet."""

import csv
import io
from collections.abc import Iterator

from clbench_track.analysis.report.best import Standing, portable_contest, standing, winners
from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.families import View, families_of
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.analysis.report.survey import Survey
from clbench_track.base import escape
from clbench_track.base.names import short_commit, short_name
from clbench_track.base.terminal import TableRow, Terminal
from clbench_track.base.units import format_number, format_rate, format_time

_CSV_COLUMNS = ("status", "time_ns", "rate", "peak_percent", "noise_percent", "speed_over_baseline", "note")


def render_text(survey: Survey, terminal: Terminal) -> str:
    grid, notes = _grid(survey)
    table = terminal.table(grid[0], [TableRow(cells) for cells in grid[1:]], left={0})
    return (
        "\n".join([*table, "", *(line for note in notes for line in terminal.paragraph(note))]).rstrip()
        + "\n"
    )


def render_markdown(survey: Survey) -> str:
    grid, notes = _grid(survey)
    return f"{markdown_table(grid)}\n" + "".join(f"\n{escape.markdown(note)}\n" for note in notes)


def markdown_table(grid: list[list[str]], text_columns: int = 1) -> str:
    """The first row is the header. Columns after the first `text_columns` are aligned to the right."""
    header, *rows = [[escape.markdown(cell) for cell in row] for row in grid]
    rule = ["---" if index < text_columns else "--:" for index in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def render_csv(survey: Survey) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    titles = [f"{device.title}: {column}" for device in survey.devices for column in _CSV_COLUMNS]
    writer.writerow(map(escape.csv_text, ["benchmark", "unit", *titles]))
    for name in survey.names:
        rows = [device.rows.get(name) for device in survey.devices]
        unit = next((row.rate.unit for row in rows if row and row.rate), "")
        cells = [cell for row in rows for cell in _csv_cells(row, survey.baseline.rows.get(name))]
        writer.writerow([escape.csv_text(short_name(name)), unit, *cells])
    return text.getvalue()


def _csv_cells(row: Measurement | None, baseline: Measurement | None) -> list[str]:
    if row is None:
        return [""] * len(_CSV_COLUMNS)
    rate = row.rate.value if row.rate else None
    numbers = (row.time_ns, rate, row.peak_percent, row.noise_percent, row.speed_over(baseline))
    note = escape.csv_text("; ".join(_notes(row)))
    return [row.status.value, *("" if n is None else f"{n:.9g}" for n in numbers), note]


def _grid(survey: Survey) -> tuple[list[list[str]], list[str]]:
    """The cells, and the notes that go under them. Each distinct reason or warning is one footnote."""
    footnotes: dict[str, int] = {}

    def cell(device: Device, name: str) -> str:
        row = device.rows.get(name)
        if row is None:
            return "–"
        words = list(_words(row, None if device is survey.baseline else survey.baseline.rows.get(name)))
        for note in _notes(row):
            words.append(f"[{footnotes.setdefault(note, len(footnotes) + 1)}]")
        return " ".join(words)

    grid = [["Benchmark", *(device.title for device in survey.devices)]]
    grid += [[short_name(name), *(cell(device, name) for device in survey.devices)] for name in survey.names]
    notes = [f"In brackets: speed over {survey.baseline.title}."] if len(survey.devices) > 1 else []
    notes += [f"[{number}] {note}" for note, number in footnotes.items()]
    notes += _standings(survey)
    return grid, notes + [f"Slow card: {card.sentence}" for card in survey.slow_cards]


def _notes(row: Measurement) -> list[str]:
    gone = row.is_gone and f"no longer exists; last at commit {short_commit(row.commit)}"
    notes = (row.note, row.throttle and f"throttled: {row.throttle}", gone, *row.remarks)
    return [note for note in notes if note]


def _standings(survey: Survey) -> Iterator[str]:
    """For each device, its one ratio in each family."""
    families = [family.name for family in families_of(survey.devices) if family.view is not View.MATRIX]
    contests = {name: portable_contest(survey.devices, name) for name in families}
    for device in survey.devices:
        words = []
        for name, (title, entered) in contests.items():
            best = standing(winners(device, name), winners(survey.baseline, name))
            portable = standing(entered[device], entered[survey.baseline])
            if best:
                beside = f" ({title} {_ratio(portable)})" if portable and portable != best else ""
                words.append(f"{name} {_ratio(best)}{beside}")
        if words and device is not survey.baseline:
            yield f"{device.title}, best variants over the shapes that both ran: {', '.join(words)}."


def _ratio(pair: Standing) -> str:
    return "a tie" if pair.is_tie else f"{format_number(pair.ratio)}×"


def _words(row: Measurement, baseline: Measurement | None) -> Iterator[str]:
    if not row.time_ns:
        yield row.status.value
        return
    yield format_rate(*row.rate) if row.rate else format_time(row.time_ns)
    if speed := row.speed_over(baseline):
        yield f"({format_number(speed)}×)"

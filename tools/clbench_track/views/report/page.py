"""The report as one HTML page. Its first screen is plain HTML, which even a mail preview shows."""

from dataclasses import dataclass

from clbench_track.analysis.report.best import contenders, fastest, portable_contest, winners
from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.families import View, families_of, vendor_rival
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.analysis.report.survey import Survey
from clbench_track.base.names import short_commit
from clbench_track.base.units import count, format_rate, rate_parts
from clbench_track.results.model import Status
from clbench_track.results.titles import title_of
from clbench_track.views.report.page_data import page_data
from clbench_track.views.web.page import render_page

_PORTABLE = "Portable"


@dataclass(frozen=True)
class Card:
    title: str
    lines: list[str]
    ceilings: list[tuple[str, str, str, str]]  # its name, its title, its figure and its unit
    failures: int
    is_slow: bool


def render(survey: Survey, title: str) -> str:
    families = families_of(survey.devices)
    contests = [family for family in families if family.view is not View.MATRIX]
    slow = [card.device for card in survey.slow_cards]
    dates = sorted(
        {result.date.date() for device in survey.devices for result in device.results if result.date}
    )
    return render_page(
        "report/assets/report.html",
        title=title,
        survey=survey,
        dates=" to ".join(str(date) for date in dict.fromkeys(dates[:1] + dates[-1:])),
        cards=[_card(device, is_slow=device in slow) for device in survey.devices],
        contests=contests,
        best=[[_best_of(device, family.name) for device in survey.devices] for family in contests],
        data=page_data(survey, families),
    )


def _card(device: Device, *, is_slow: bool) -> Card:
    own = [result for result in device.results if not result.is_vendor] or device.results
    commits = list(dict.fromkeys(short_commit(result.commit) for result in own if result.commit))
    driver, cpus = device.about("driver"), device.about("num_cpus")
    machine = (
        [device.about("platform"), driver and f"driver {driver}"]
        if device.model
        else [device.about("host_name"), cpus and f"{cpus} CPUs"]
    )
    tuned = sum(bool(row.tuned) for row in device.rows.values())
    origin = [
        commits and f"commit {commits[0]}" + (f" and {len(commits) - 1} earlier" if commits[1:] else ""),
        count(len(own), "process"),
        device.about("cache") == "warm" and "warm cache",
        device.about("build_options"),
        device.about("params"),
        tuned and count(tuned, "tuned row"),
        device.about("verified") in ("false", "no", "0") and "not verified",
    ]
    ceilings = [
        (name, title_of(name), *rate_parts(*rate))
        for name, rate in sorted(device.ceilings.items())
        if name not in device.bus_ceilings
    ]
    lines = [
        " · ".join(part for part in parts if isinstance(part, str) and part) for parts in (machine, origin)
    ]
    failures = sum(row.status is Status.FAILED and not row.is_gone for row in device.rows.values())
    return Card(device.title, lines, ceilings, failures, is_slow)


def _best_of(device: Device, family: str) -> list[str]:
    """The lines under a family's figure: its best row, and those that belong beside it."""
    rows = contenders(device, family)
    lines = []
    if best := fastest(rows):
        hosts = "" if winners(device, family) else "; the host and its bus set this"
        lines.append(_line("Best", device, best) + hosts)
        if best.vendor_instructions:
            rivals = portable_contest([device], family).winners[device]
            rival = rivals.get(best.shape) or fastest(rivals.values())
            lines.append(
                _line(_PORTABLE, device, rival, best) if rival else "No portable variant ran at this size"
            )
    elif stopped := next((row for row in rows if not row.time_ns), None):
        lines.append(f"{stopped.status}: {stopped.note}")
    if emulated := fastest(row for row in device.family(family) if row.emulated):
        lines.append(_line("Emulated", device, emulated, best))
    return lines or ["no rate" if rows else "not run"]


def _line(title: str, device: Device, row: Measurement, above: Measurement | None = None) -> str:
    """It repeats neither its title, nor the shape of the line `above`."""
    variant = row.algorithm if row.variant == title.lower() else row.variant
    shape = "" if above and above.shape == row.shape else str(row.shape)
    rival = None if title == _PORTABLE else vendor_rival(device, row)
    share = row.speed_over(rival)
    older = not row.is_vendor and row.commit != device.results[0].commit
    parts = (
        ", ".join(filter(None, (row.rate and format_rate(*row.rate), variant, shape))),
        f"{share:.0%} of {title_of(rival.variant)}" if rival and share else "",
        f"from commit {short_commit(row.commit)}" if older else "",
    )
    return f"{title}: {'; '.join(filter(None, parts))}"

"""The report as the data that its scripts draw. Devices and names are referred to by their index."""

import math
from collections.abc import Sequence

from clbench_track.analysis.report import roofline
from clbench_track.analysis.report.best import (
    LEAST_DOUBT,
    MEASURES,
    Winners,
    portable_contest,
    standing,
    winners,
)
from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.families import Family, View, sibling, vendor_rival
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.analysis.report.survey import Survey
from clbench_track.base.names import short_commit, short_name
from clbench_track.results.application import TIME_SHARES
from clbench_track.results.model import Command, Role
from clbench_track.results.titles import TITLES, title_of
from clbench_track.views.report.trends import trend_data

Data = dict[str, object]


def page_data(survey: Survey, families: Sequence[Family]) -> Data:
    names = {name: index for index, name in enumerate(survey.names)}
    rows = {name: row for device in survey.devices[::-1] for name, row in device.rows.items()}
    by_name = {family.name: family for family in families}
    return {
        "baseline": survey.devices.index(survey.baseline),
        "leastDoubt": LEAST_DOUBT,
        "benchmarks": [_benchmark(rows[name], names) for name in names],
        "devices": [_device(device, names, by_name) for device in survey.devices],
        "families": [_family(family, survey.devices) for family in families],
        "trends": trend_data(survey),
    }


def _benchmark(row: Measurement, names: dict[str, int]) -> Data:
    # Builds with an empty cache are timed in a run of their own, so they are no part of this one's time.
    parent = None if row.cache == "cold" else names.get(row.part_of)
    place = {"total": row.is_total, "whole": row.is_whole, "partOf": parent}
    return (place if row.is_total or row.part_of else {}) | {
        "name": short_name(row.name),
        "family": row.family,
        "variant": row.variant,
        "tags": " ".join(row.shape.tags),
        "shape": str(row.shape),
        "sizes": row.shape.sizes,
        "side": row.shape.side,
    }


def _device(device: Device, names: dict[str, int], families: dict[str, Family]) -> Data:
    memory, arithmetic = roofline.roofs(device)
    return {
        "title": device.title,
        "ceilings": {name: list(rate) for name, rate in device.ceilings.items()},
        "bandwidth": memory and device.ceilings[memory].value,
        "roofs": [[title_of(name), device.ceilings[name].value] for name in arithmetic],
        "rows": [
            [names[name], _row(device, row, families.get(row.family))] for name, row in device.rows.items()
        ],
    }


def _row(device: Device, row: Measurement, family: Family | None) -> Data:
    """Leaves out what is absent, so that nothing unmeasured can be drawn as zero."""
    numbers = {
        "time": row.time_ns,
        **{name: measure(row) for name, measure in MEASURES.items()},
        "clock": row.counters.get("clock_mhz"),
        "power": row.counters.get("power_w"),
        "latency": row.counters.get("latency_ns"),
        "launches": row.counters.get("launches") if row.is_total and not row.is_whole else None,
        "doubt": row.doubt,
        "noise": row.noise_percent,
        "spread": row.spread_percent,
    }
    family = None if row.is_gone else family
    if family and family.view is View.LADDER:
        numbers |= {counter: row.counters.get(counter) for counter in family.shares}
        numbers["overFirst"] = row.speed_over(sibling(device, row, family.first))
        numbers["overLibrary"] = row.speed_over(sibling(device, row, family.library))
        numbers["overVendor"] = row.speed_over(vendor_rival(device, row))
    if family and (placement := roofline.place(row)):
        numbers["intensity"], numbers["operations"] = placement
    older = not row.is_vendor and row.commit != device.results[0].commit
    texts = {
        "unit": row.unit,
        "throttle": row.throttle,
        "gone": row.is_gone,
        "commands": list(map(_command, row.commands)),
        "status": "" if row.time_ns else row.status.value,
        "note": row.note,
        "label": "; ".join(filter(None, (row.label, row.tuned and f"tuned: {row.tuned}"))),
        "remarks": row.remarks,
        "shares": [[title, row.counters[key]] for key, title in TIME_SHARES.items() if row.counters.get(key)],
        "emulated": row.emulated,
        "vendor": row.is_vendor,
        "library": row.role is Role.LIBRARY,
        "olderCommit": short_commit(row.commit) if older else "",
    }
    finite = {
        key: _rounded(value) for key, value in numbers.items() if value is not None and math.isfinite(value)
    }
    return {**finite, **{key: text for key, text in texts.items() if text}}


def _command(command: Command) -> list[object]:
    """Its name, count and time, and the rest in words."""
    ranges = ("×".join(map(str, sizes)) for sizes in (command.global_size, command.local_size) if sizes)
    facts = (
        " in groups of ".join(ranges),
        command.registers and f"{command.registers} registers",
        command.spill_bytes and f"{command.spill_bytes:,} B spilled",
        command.local_bytes and f"{command.local_bytes:,} B local",
    )
    time = command.time_ns and _rounded(command.time_ns)
    return [command.name, command.count, time, ", ".join(str(fact) for fact in facts if fact)]


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")


def _family(family: Family, devices: Sequence[Device]) -> Data:
    best = [winners(device, family.name) for device in devices]
    contest = portable_contest(devices, family.name)
    portable = list(contest.winners.values())
    keys = {key: None for own in best for shape in own for key, _ in shape.sizes}
    return {
        "name": family.name,
        "summary": family.summary,
        "view": family.view.value,
        "first": family.first,
        "library": family.library and title_of(family.library),
        "variants": family.variants,
        "axisTitles": {key: TITLES.get(f"{family.name}/{key}", key) for key in keys},
        "counters": [[key, title_of(key.removesuffix("_percent"))] for key in family.shares],
        "units": [next((row.unit for row in own.values()), "") for own in best],
        "standings": _standings(best) if family.view is not View.MATRIX else {},
        "portable": _standings(portable) if portable != best and family.view is not View.MATRIX else {},
        "portableTitle": contest.title,
    }


def _standings(best: Sequence[Winners]) -> Data:
    """By measure, each device against each."""
    return {
        name: [[standing(own, other, measure) for other in best] for own in best]
        for name, measure in MEASURES.items()
        if any(measure(row) for own in best for row in own.values())
    }

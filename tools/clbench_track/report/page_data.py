"""The report as the data that its scripts draw. Devices and names are referred to by their index."""

import math
from collections.abc import Sequence

from clbench_track.model import short_commit, short_name
from clbench_track.report import roofline
from clbench_track.report.best import ratio, winners
from clbench_track.report.devices import Device
from clbench_track.report.families import Family, View, family_named, in_ladder_order, sibling, vendor_rival
from clbench_track.report.measurements import Measurement
from clbench_track.report.names import parse_name
from clbench_track.report.survey import Survey
from clbench_track.report.trends import trend_data

Data = dict[str, object]


def page_data(survey: Survey, families: Sequence[Family]) -> Data:
    names = {name: index for index, name in enumerate(survey.names)}
    return {
        "baseline": survey.devices.index(survey.baseline),
        "benchmarks": [_benchmark(name) for name in names],
        "devices": [_device(device, names) for device in survey.devices],
        "families": [_family(family, survey.devices) for family in families],
        "trends": trend_data(survey.series, survey.wanted),
    }


def _benchmark(name: str) -> Data:
    parts = parse_name(name)
    return {
        "name": short_name(name),
        "family": parts.family,
        "variant": parts.variant,
        "tags": " ".join(parts.tags),
        "shape": parts.shape,
        "sizes": parts.sizes,
        "side": parts.side,
    }


def _device(device: Device, names: dict[str, int]) -> Data:
    return {
        "title": device.title,
        "isClbench": device.is_clbench,
        "ceilings": device.ceilings,
        "rows": [[names[name], _row(device, row)] for name, row in device.rows.items()],
    }


def _row(device: Device, row: Measurement) -> Data:
    """Leaves out what is absent, so that nothing unmeasured can be drawn as zero."""
    family = family_named(row.parts.family)
    numbers = {
        "time": row.time_ns,
        "rate": row.rate.value if row.rate else None,
        "peak": row.peak_percent,
        "noise": row.noise_percent,
        "spread": row.spread_percent,
        **{counter: row.counters.get(counter) for counter in family.counters},
    }
    if device.is_clbench and family.view is View.LADDER:
        numbers["overFirst"] = row.speed_over(sibling(device, row, *family.ladder[:1]))
        numbers["overClblast"] = row.speed_over(sibling(device, row, "clblast"))
        numbers["overVendor"] = row.speed_over(vendor_rival(device, row))
    if device.is_clbench and not row.is_vendor and (placement := roofline.place(row)):
        numbers["intensity"], numbers["operations"] = placement
    older = not row.is_vendor and row.commit != device.runs[0].commit
    texts = {
        "unit": row.rate.unit if row.rate else "",
        "status": "" if row.time_ns else row.status.value,
        "note": row.note,
        "label": row.label,
        "vendor": row.is_vendor,
        "olderCommit": short_commit(row.commit) if older else "",
    }
    finite = {
        key: _rounded(value) for key, value in numbers.items() if value is not None and math.isfinite(value)
    }
    return {**finite, **{key: text for key, text in texts.items() if text}}


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")


def _family(family: Family, devices: Sequence[Device]) -> Data:
    best = [winners(device, family.name) for device in devices]
    ratios = [[ratio(own, baseline) for baseline in best] for own in best]
    return {
        "name": family.name,
        "summary": family.summary,
        "view": family.view.value,
        "first": family.ladder[0] if family.ladder else "",
        "variants": in_ladder_order(
            family, (row for device in devices for row in device.family(family.name))
        ),
        "counters": list(family.counters.items()),
        "ratios": [[pair if pair and 0 < pair.value < math.inf else None for pair in row] for row in ratios],
    }

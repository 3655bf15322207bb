"""Sorts results into devices: the columns of a report."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from statistics import median

from clbench_track.analysis.history.series import Series
from clbench_track.analysis.report.measurements import Measurement, pool
from clbench_track.analysis.report.shapes import Shape
from clbench_track.results.experiment import Aspect, identity, what_tells_apart
from clbench_track.results.model import RATES, Rate, Result

# PoCL puts its driver and LLVM's target ahead of the processor's name.
_POCL_PREFIX = re.compile(r"(pthread|cpu|basic)-(skylake-avx512|[a-z0-9_]+)-(?=.)")
_LONGEST_HINT = 60


@dataclass(eq=False)
class Device:
    """A card, or cards of one model in turn, under one label and setting.

    Each row is from the newest commit that ran it.
    """

    title: str
    results: list[Result]  # those that gave it a row; the newest of its own first
    rows: dict[str, Measurement]
    ceilings: dict[str, Rate] = field(default_factory=dict)
    bus_ceilings: set[str] = field(default_factory=set)  # those of them that are of transfers

    @property
    def model(self) -> str:
        return self.results[0].model

    @property
    def card(self) -> str:
        return self.about("device_id")

    @property
    def is_clbench(self) -> bool:
        return "clbench_format" in self.results[0].context

    def about(self, key: str) -> str:
        return self.results[0].context.get(key, "")

    def answers_to(self, text: str) -> bool:
        """Whether `text` is its type (`gpu`, `cpu`) or a part of its name."""
        return (
            text == self.about("device_type")
            or text.lower() in f"{self.title}\n{self.results[0].device}".lower()
        )

    def family(self, family: str) -> list[Measurement]:
        return [row for row in self.rows.values() if row.family == family and not row.is_gone]

    def rivals(self, row: Measurement) -> list[Measurement]:
        """Every variant that timed the same problem."""
        return self._problems.get((row.family, row.shape), [])

    @cached_property
    def _problems(self) -> dict[tuple[str, Shape], list[Measurement]]:
        problems = defaultdict(list)
        for row in self.rows.values():
            if row.time_ns and not row.is_gone:
                problems[row.family, row.shape].append(row)
        return problems


def gather_devices(results: Sequence[Result], every_series: Sequence[Series]) -> list[Device]:
    """GPUs first, and otherwise in the order of `results`. `every_series` is `build_series(results)`."""
    devices = [device for series in every_series for device in _devices_of(series)]
    _add_vendor_results(devices, [result for result in results if result.is_vendor])
    place = {result.path: index for index, result in enumerate(results)}
    devices.sort(key=lambda device: (device.about("device_type") != "gpu", place[device.results[0].path]))
    return devices


def _devices_of(series: Series) -> Iterable[Device]:
    # For each card, its results grouped by the code that they ran.
    cards: dict[object, dict[object, list[Result]]] = defaultdict(lambda: defaultdict(list))
    age: dict[object, int] = {}
    for point in (*series.points[::-1], *series.aside[::-1]):
        for result in point.results:
            anonymous = not (result.device or result.commit or result.label)
            code = point if result.commit else identity(result, Aspect.POOL)
            cards[result if anonymous else identity(result, Aspect.CARD)][code].append(result)
            age.setdefault(code, len(age))
    # A cloud hands out another card for each commit. Only cards that ran the same one stand side by side.
    columns: list[dict[object, list[Result]]] = []
    for groups in cards.values():
        free = (
            column
            for column in columns
            if all(results[0].commit for results in (*column.values(), *groups.values()))
            and not {results[0].commit for results in column.values()}
            & {results[0].commit for results in groups.values()}
        )
        if (column := next(free, None)) is None:
            columns.append(column := {})
        column |= groups
    for column in columns:
        yield _device([column[code] for code in sorted(column, key=age.__getitem__)])


def _device(newest_first: list[list[Result]]) -> Device:
    device = Device(_title(newest_first[0][-1]), [], {})
    for results in newest_first:
        if device.results and all(name in device.rows for result in results for name in result.rows):
            continue
        device.results += reversed(results)
        device.rows |= _older_rows(pool(results), device.rows)
        device.ceilings = _stated_ceilings(results) | device.ceilings
    # The newest result may have been of a few rows. The fullest shows the order of the suite.
    fullest = max(device.results, key=lambda result: len(result.rows))
    device.rows = {name: device.rows[name] for name in (*fullest.rows, *device.rows)}
    for row in sorted(device.rows.values(), key=lambda row: -row.shape.volume):
        if row.rate and row.defines_ceiling:
            stated = device.ceilings.get(row.defines_ceiling, row.rate)
            device.ceilings[row.defines_ceiling] = Rate(stated.value, row.unit)  # only a row names its items
    names = [(row.defines_ceiling or row.ceiling, row.transfers) for row in device.rows.values()]
    device.bus_ceilings = {name for name, bus in names if bus} - {name for name, bus in names if not bus}
    return device


def _older_rows(older: dict[str, Measurement], newer: dict[str, Measurement]) -> dict[str, Measurement]:
    """Those that `newer` lacks.

    A result does not say whether a row was filtered out or no longer exists. One counts as gone where newer
    commits ran its shape, and with other variants that are new or are at least half of those that it had.
    """
    variants: dict[tuple[bool, str, Shape], set[str]] = defaultdict(set)
    for is_new, rows in enumerate((older, newer)):
        for row in rows.values():
            if not is_new or not row.is_gone:
                variants[bool(is_new), row.family, row.shape].add(row.variant)
    commits = {row.commit for row in newer.values()}

    def is_gone(row: Measurement) -> bool:
        then, now = (variants[is_new, row.family, row.shape] for is_new in (False, True))
        return row.commit not in commits and (bool(now - then) or 2 * len(now) >= len(then))

    return {name: replace(row, is_gone=is_gone(row)) for name, row in older.items() if name not in newer}


def _stated_ceilings(results: list[Result]) -> dict[str, Rate]:
    rates = defaultdict(list)
    for result in results:
        for name, text in result.prefixed("ceiling.").items():
            with suppress(ValueError, KeyError):
                unit, factor, _ = RATES[result.context[f"ceiling_unit.{name}"]]
                if 0 < (value := float(text)) < 1e100:
                    rates[name].append(Rate(value * factor, unit))
    return {name: Rate(median(rate.value for rate in some), some[0].unit) for name, some in rates.items()}


def model_title(name: str) -> str:
    return (name[prefix.end() :] if (prefix := _POCL_PREFIX.match(name)) else name).strip()


def _title(result: Result) -> str:
    if result.device or result.label:
        return " · ".join(filter(None, (model_title(result.device), result.label)))
    return result.context.get("host_name", "Results") if result.commit else result.path.name.split(".json")[0]


def _add_vendor_results(devices: list[Device], results: list[Result]) -> None:
    """A card takes the vendor results recorded on it, else those of its model, else those filed with it."""
    batches: dict[tuple[str, str, Path], list[Result]] = defaultdict(list)
    for result in results:
        batches[result.model, result.context.get("device_id", ""), result.path.resolve().parent].append(
            result
        )

    def closeness(device: Device, model: str, card: str, folder: Path) -> int:
        if model == device.model:
            return 3 if card == device.card else 2
        # The host's BLAS and an OpenCL driver name one processor differently.
        filed_together = folder.name == "vendor" and folder.parent in device.results[0].path.resolve().parents
        return int(bool(model) and model in device.model and filed_together)

    unclaimed = dict(batches)
    for device in devices:
        for key in sorted(batches, key=lambda key: -closeness(device, *key)):
            if closeness(device, *key):
                unclaimed.pop(key, None)
                if rows := {name: row for name, row in pool(batches[key]).items() if name not in device.rows}:
                    device.rows |= rows
                    device.results += batches[key]
    devices += [Device(f"{_title(batch[0])} (vendor)", batch, pool(batch)) for batch in unclaimed.values()]


def _clipped(hint: str) -> str:
    return hint if len(hint) <= _LONGEST_HINT else f"{hint[:_LONGEST_HINT]}…"


def make_titles_distinct(devices: list[Device]) -> None:
    """Adds to equal titles whatever tells them apart, and in the end a number."""
    remarks: dict[Device, str] = {}
    for model in {device.model for device in devices}:
        alike = [device for device in devices if device.model == model]
        remarks |= zip(alike, what_tells_apart([device.results[0] for device in alike]), strict=True)
    hints: tuple[Callable[[Device], str], ...] = (
        lambda device: device.card and f"card {device.card[:6]}",
        lambda device: device.about("cache") and f"{device.about('cache')} cache",
        lambda device: device.about("build_options"),
        lambda device: remarks[device],
        lambda device: "" if device.model else device.results[0].path.resolve().parent.name,
    )
    for hint in hints:
        namesakes = defaultdict(list)
        for device in devices:
            namesakes[device.title].append(device)
        for group in namesakes.values():
            if len({hint(device) for device in group}) > 1:
                for device in group:
                    device.title = " · ".join(filter(None, (device.title, _clipped(hint(device)))))
    totals, seen = Counter(device.title for device in devices), Counter[str]()
    for device in devices:
        if totals[device.title] > 1:
            seen[device.title] += 1
            device.title += f" #{seen[device.title]}"

"""Folds a file's repetitions and aggregates into one `Row` for each benchmark."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from clbench_track.model import Row, Status
from clbench_track.read.document import Document, Entry, FormatError
from clbench_track.units import NANOSECONDS

_NOT_COUNTERS = frozenset(
    {"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads"}
    | {"name", "run_name", "run_type", "iterations", "real_time", "cpu_time", "time_unit"}
)
_UNITS = NANOSECONDS | {"µs": 1e3, "μs": 1e3}
_CENTRES = ("median", "mean")
_REPEATS = re.compile(r"/repeats:(\d{1,9})")


@dataclass
class _Benchmark:
    repetitions: list[Entry] = field(default_factory=list)
    aggregates: dict[str, Entry] = field(default_factory=dict)


def fold_rows(document: Document, clock: str) -> dict[str, Row]:
    """`clock` is the key that holds the time: real_time or cpu_time."""
    benchmarks: dict[str, _Benchmark] = defaultdict(_Benchmark)
    for index, (entry, name, aggregate) in enumerate(_classify(document)):
        if aggregate in (None, "stddev", *_CENTRES) and (fault := _fault(entry, clock)):
            raise FormatError(f"{entry['name']}: {fault}", document.line_of(index))
        if aggregate is None:
            benchmarks[name].repetitions.append(entry)
        elif aggregate not in ("BigO", "RMS"):
            benchmarks[name].aggregates[aggregate] = entry
    return {name: _fold(name, benchmark, clock) for name, benchmark in benchmarks.items()}


def _classify(document: Document) -> Iterator[tuple[Entry, str, str | None]]:
    """Each entry with its benchmark's name and, unless it is a repetition, its statistic."""
    for index, entry in enumerate(document.entries):
        if not isinstance(entry.get("name"), str):
            raise FormatError("a benchmark has no name", document.line_of(index))
    names = {entry["name"] for entry in document.entries}

    def is_repeated(name: str) -> bool:
        return f"{name}_mean" in names and f"{name}_stddev" in names

    for entry in document.entries:
        name = entry["name"]
        stem, _, suffix = name.rpartition("_")
        if aggregate := _text(entry, "aggregate_name"):
            yield entry, _text(entry, "run_name") or name.removesuffix(f"_{aggregate}"), aggregate
        elif entry.get("run_type") == "iteration":
            yield entry, name, None
        # CSV, and JSON before 2019, mark an aggregate only by a suffix, which a benchmark may also have.
        elif (
            (is_repeated(stem) and "/" not in suffix and not is_repeated(name))
            or (suffix in ("BigO", "RMS") and {f"{stem}_BigO", f"{stem}_RMS"} <= names)
            or (suffix in ("stddev", "cv", *_CENTRES) and entry.get("run_type") == "aggregate")
        ):
            yield entry, stem, suffix
        else:
            yield entry, name, None


def _fault(entry: Entry, clock: str) -> str | None:
    if entry.get("error_occurred") or entry.get("skipped"):
        return None
    if clock not in entry:
        return f"there is no {clock}"
    if entry[clock] is not None and type(entry[clock]) not in (int, float):
        return f"{clock} is {entry[clock]!r:.40}, not a number such as 1234.5"
    if _unit(entry) not in _UNITS:
        return f"time_unit is {entry['time_unit']!r:.40}, not ns, us, ms or s"
    return None


def _fold(name: str, benchmark: _Benchmark, clock: str) -> Row:
    entries = (
        benchmark.repetitions or [benchmark.aggregates[k] for k in _CENTRES if k in benchmark.aggregates][:1]
    )
    if not entries:
        return Row(name)
    kernels = entries[0].get("kernels")
    texts: dict[str, Any] = {
        "label": _text(entries[0], "label"),
        "warning": "; ".join(sorted({_text(entry, "warning") for entry in entries} - {""})),
        "kernels": tuple(kernels.split()) if isinstance(kernels, str) else None,
    }
    if failures := [entry for entry in entries if entry.get("error_occurred")]:
        message = _text(failures[0], "error_message") or "no message"
        if len(failures) < len(entries):
            message += f" ({len(failures)} of {len(entries)} repetitions)"
        return Row(name, Status.FAILED, message=message, **texts)
    ran = [entry for entry in entries if not entry.get("skipped")]
    if not ran:
        return Row(name, Status.SKIPPED, message=_text(entries[0], "skip_message"), **texts)

    times = tuple(time for entry in ran if (time := _time_ns(entry, clock)) is not None)
    if not times:
        return Row(name, **texts)
    centre = statistics.median(times)
    if benchmark.repetitions:
        samples, repetitions, deviation = times, len(times), _deviation(times)
    else:
        stddev = benchmark.aggregates.get("stddev", {})
        samples, repetitions, deviation = (), _repetitions(name, ran[0]), _time_ns(stddev, clock)
    spread = deviation / centre if deviation is not None and centre else None
    return Row(name, Status.OK, centre, samples, repetitions, spread, _counters(ran), **texts)


def _deviation(times: tuple[float, ...]) -> float | None:
    """The standard deviation; from five samples up, by the quartiles, which one outlier cannot move."""
    if len(times) < 2:
        return None
    if len(times) < 5:
        return statistics.stdev(times)
    low, _, high = statistics.quantiles(times)
    return (high - low) / 1.349


def _repetitions(name: str, aggregate: Entry) -> int:
    """How many repetitions an aggregate stands for. Old files may not say; it is at least two."""
    in_name = _REPEATS.search(name)
    stated = aggregate.get("repetitions") or (in_name and int(in_name[1]))
    if not stated and "aggregate_name" in aggregate:
        stated = aggregate.get("iterations")
    return max(2, int(_finite(stated) or 0))


def _time_ns(entry: Entry, clock: str) -> float | None:
    time = _finite(entry.get(clock))
    if time is None or time < 0:
        return None
    return _finite(time * _UNITS.get(_unit(entry), 1.0))


def _unit(entry: Entry) -> str:
    return str(entry.get("time_unit", "ns")).strip().lower()


def _counters(entries: list[Entry]) -> dict[str, float]:
    counters = {}
    for key in sorted(set().union(*entries) - _NOT_COUNTERS):
        if numbers := [number for entry in entries if (number := _finite(entry.get(key))) is not None]:
            counters[key] = statistics.median(numbers)
    return counters


def _finite(value: Any) -> float | None:
    """The bound also keeps out integers too large for a float, and leaves room to multiply."""
    return float(value) if type(value) in (float, int) and -1e100 < value < 1e100 else None


def _text(entry: Entry, key: str) -> str:
    value = entry.get(key)
    return value if isinstance(value, str) else ""

"""Folds a file's repetitions and aggregates into one `Row` for each benchmark."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from clbench_track.base.errors import FormatError
from clbench_track.base.groups import one_of_each
from clbench_track.base.names import numbered_name
from clbench_track.base.units import NANOSECONDS
from clbench_track.results.document import Document, Entry, finite, text_of
from clbench_track.results.model import Row, Status
from clbench_track.results.read.facts import FACTS, doubts_its_time, measured_facts, stated_facts
from clbench_track.results.read.foreign import foreign_row
from clbench_track.results.read.migrations import has_bare_rows, migrate_row

_NOT_COUNTERS = frozenset(
    {"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads"}
    | {"name", "run_name", "run_type", "iterations", "real_time", "cpu_time", "time_unit"}
)
_UNITS = NANOSECONDS | {"µs": 1e3, "μs": 1e3}
_CENTRES = ("median", "mean")
_DEVIATIONS = ("stddev", "cv", "BigO", "RMS")  # and other statistics that are no time
_ENDS_IN_ARGUMENT = re.compile(r"([/:][0-9]+|/(manual|real|process)_time)$")
_REPEATS = re.compile(r"/repeats:(\d{1,9})")

_Part = tuple[Entry, str | None]  # an entry and, unless it is a repetition, its statistic


@dataclass
class _Benchmark:
    repetitions: list[Entry] = field(default_factory=list)
    aggregates: dict[str, Entry] = field(default_factory=dict)


def fold_rows(document: Document, context: Mapping[str, str], clock: str) -> dict[str, Row]:
    """`context` is as the file states it. `clock` is the key that holds the time: real_time or cpu_time."""
    by_name: dict[str, list[_Part]] = defaultdict(list)
    for index, (entry, name, aggregate) in enumerate(_classify(document)):
        if aggregate in (None, "stddev", *_CENTRES) and (fault := _fault(entry, clock)):
            raise FormatError(f"{entry['name']}: {fault}", document.line_of(index))
        if aggregate not in ("BigO", "RMS"):
            by_name[name].append((entry, aggregate))
    # Random interleaving writes the benchmarks in the order in which they finished.
    registered = sorted(by_name.items(), key=lambda item: finite(item[1][0][0].get("family_index")) or 0)
    return {
        numbered_name(name, number): _fold(name, number, benchmark, context, clock)
        for name, parts in registered
        for number, benchmark in enumerate(_namesakes(parts), 1)
    }


def _namesakes(parts: list[_Part]) -> list[_Benchmark]:
    """The benchmarks that have one name, in the order of the program. A benchmark fills each slot once."""
    slots = [aggregate or str(entry.get("repetition_index", "")) for entry, aggregate in parts]
    filled = list(filter(None, slots))
    counts = {str(entry["repetitions"]) for entry, _ in parts if "repetitions" in entry}
    several = len(set(filled)) < len(filled) or len(counts) > 1
    benchmarks: dict[tuple[float, ...], _Benchmark] = defaultdict(_Benchmark)
    seen = Counter[str]()
    for (entry, aggregate), slot in zip(parts, slots, strict=True):
        place: tuple[float, ...] = ()
        if several and "family_index" in entry:  # holds even where the repetitions were shuffled
            place = tuple(
                finite(entry.get(key)) or 0 for key in ("family_index", "per_family_instance_index")
            )
        elif several:  # a repetition with no index comes just before its benchmark's mean
            place = (seen[slot or "mean"],)
            seen[slot] += 1
        if aggregate is None:
            benchmarks[place].repetitions.append(entry)
        else:
            benchmarks[place].aggregates[aggregate] = entry
    return [benchmarks[place] for place in sorted(benchmarks)]


def _classify(document: Document) -> Iterator[tuple[Entry, str, str | None]]:
    """Each entry with its benchmark's name and, unless it is a repetition, its statistic."""
    for index, entry in enumerate(document.entries):
        if not isinstance(entry.get("name"), str):
            raise FormatError("a benchmark has no name", document.line_of(index))
    iterations = {entry["name"]: entry.get("iterations") for entry in document.entries}
    for entry in document.entries:
        name = entry["name"]
        stem, _, suffix = name.rpartition("_")
        if aggregate := text_of(entry, "aggregate_name"):
            yield entry, text_of(entry, "run_name") or name.removesuffix(f"_{aggregate}"), aggregate
        elif entry.get("run_type") == "iteration":
            yield entry, name, None
        elif found := _marked_by_suffix(name, iterations):
            yield entry, found, name.removeprefix(f"{found}_")
        elif entry.get("run_type") == "aggregate":
            yield entry, stem, suffix
        else:
            yield entry, name, None


def _marked_by_suffix(name: str, iterations: Mapping[str, object]) -> str | None:
    """The benchmark that `name` is a statistic of, if it is one.

    CSV, and JSON before 2019, mark an aggregate only by a suffix, which a benchmark may also have.
    """

    def has_statistics(stem: str) -> bool:
        found = {suffix for suffix in (*_CENTRES, *_DEVIATIONS) if f"{stem}_{suffix}" in iterations}
        return bool(found - {*_CENTRES}) and (len(found) > 1 or bool(_ENDS_IN_ARGUMENT.search(stem)))

    if has_statistics(name):
        return None
    stems = [name[: mark.start()] for mark in re.finditer("_(?=[^/]*$)", name)]
    if not (stem := next(filter(has_statistics, reversed(stems)), None)):
        return None
    # A statistic of the program's own, such as `_max`, has the iterations that the usual ones have.
    usual = {f"{stem}_{suffix}" for suffix in (*_CENTRES, *_DEVIATIONS)} & iterations.keys()
    is_statistic = name in usual or iterations[name] in (None, 0, *map(iterations.get, usual))
    return stem if is_statistic else None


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


def _fold(name: str, number: int, benchmark: _Benchmark, context: Mapping[str, str], clock: str) -> Row:
    entries = (
        benchmark.repetitions or [benchmark.aggregates[k] for k in _CENTRES if k in benchmark.aggregates][:1]
    )
    first = entries[0] if entries else {}
    stated = stated_facts(first)
    stated |= measured_facts(entries)
    if "role" in stated or has_bare_rows(context):
        facts = migrate_row(name, stated, first, context)
    else:
        facts = foreign_row(name, first) | stated
    if "kernels" not in facts:  # then it may have used any in its family's folder
        files = (key.removeprefix("kernel.") for key in context if key.startswith("kernel."))
        facts["kernels"] = tuple(
            f for f in files if f.startswith(f"{facts['family'].lower()}/") or "/" not in f
        )
    # In another's suite, `bytes` is a counter like any other.
    counters = _counters(entries, _NOT_COUNTERS | FACTS if "role" in stated else _NOT_COUNTERS)
    return Row(
        numbered_name(name, number),
        label=text_of(first, "label"),
        warning="; ".join(one_of_each(sorted(text_of(entry, "warning") for entry in entries))),
        timing_warning="role" in stated and any(map(doubts_its_time, entries)),
        **facts,
        **_outcome(name, entries, benchmark, counters, clock),
    )


def _outcome(
    name: str, entries: list[Entry], benchmark: _Benchmark, counters: dict[str, float], clock: str
) -> dict[str, Any]:
    if failures := [entry for entry in entries if entry.get("error_occurred")]:
        message = text_of(failures[0], "error_message") or "no message"
        if len(failures) < len(entries):
            message += f" ({len(failures)} of {len(entries)} repetitions)"
        return {"status": Status.FAILED, "message": message}
    ran = [entry for entry in entries if not entry.get("skipped")]
    if entries and not ran:
        too_long = str(entries[0].get("too_long")).lower() == "true"
        return {
            "status": Status.SKIPPED,
            "message": text_of(entries[0], "skip_message"),
            "too_long": too_long,
        }

    times = tuple(time for entry in ran if (time := _time_ns(entry, clock)) is not None)
    if not times:
        return {}
    centre = statistics.median(times)
    if benchmark.repetitions:
        samples, repetitions, deviation = times, len(times), _deviation(times)
    else:
        stddev = benchmark.aggregates.get("stddev", {})
        samples, repetitions, deviation = (), _repetitions(name, ran[0]), _time_ns(stddev, clock)
    return {
        "time_ns": centre,
        "samples_ns": samples,
        "repetitions": repetitions,
        "spread": deviation / centre if deviation is not None and centre else None,
        "counters": counters,
        "iterations": finite(ran[0].get("iterations")) if benchmark.repetitions else None,
    }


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
    return max(2, int(finite(stated) or 0))


def _time_ns(entry: Entry, clock: str) -> float | None:
    time = finite(entry.get(clock))
    if time is None or time < 0:
        return None
    return finite(time * _UNITS.get(_unit(entry), 1.0))


def _unit(entry: Entry) -> str:
    return str(entry.get("time_unit", "ns")).strip().lower()


def _counters(entries: list[Entry], other_keys: frozenset[str]) -> dict[str, float]:
    ran = [entry for entry in entries if not entry.get("skipped")]
    counters = {}
    for key in sorted(set().union(*ran) - other_keys):
        if numbers := [number for entry in ran if (number := finite(entry.get(key))) is not None]:
            counters[key] = statistics.median(numbers)
    return counters

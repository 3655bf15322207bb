"""When two results are the same experiment, and what differs where they are not.

Each key of a run's context belongs to one aspect. Every command groups runs by a set of aspects
that is named here, and by nothing else.
"""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from enum import Flag, auto
from functools import lru_cache
from statistics import median

from clbench_track.base.names import listed_name, short_name
from clbench_track.results.model import Result, Role, Row, model_of
from clbench_track.results.titles import LIBRARY_FLAGS, TITLES

Identity = tuple[tuple[str, str], ...]


class Aspect(Flag):
    MODEL = auto()
    SETTINGS = auto()  # what the user chose that changes what a time means
    METHOD = auto()  # the same, where a release may change the default, and a series then goes on
    DRIVER = auto()
    KERNELS = auto()
    COMMIT = auto()
    LABEL = auto()
    CARD = auto()
    PROCESSOR = auto()  # for a suite that names no device, all that is known of what it ran on
    BUILD = auto()  # libraries, their build type, and the state of the machine
    TIMING = auto()  # how long it measured, which changes the noise more than the time
    CHECKING = auto()
    OTHER = auto()  # chiefly a suite's own keys. Any may change with each result, so none keeps results apart

    EXPERIMENT = MODEL | SETTINGS | METHOD
    MACHINE = MODEL | PROCESSOR  # what two results must share for one to be gated against the other
    POOL = EXPERIMENT | MACHINE | DRIVER | KERNELS  # processes that are samples of one time
    SOFTWARE = DRIVER | BUILD | METHOD  # what an upgrade changes
    POINT = POOL | SOFTWARE | COMMIT  # processes that take one place in a history
    SERIES = MACHINE | SETTINGS | LABEL  # points between which a change of time is news
    CODE = SETTINGS | METHOD | KERNELS | COMMIT  # what two cards must share for their times to be compared
    FOLDER = POINT | SERIES | CARD | TIMING | CHECKING  # results that `record` files together
    CAUSES = SETTINGS | SOFTWARE | KERNELS | PROCESSOR | TIMING | OTHER  # what may explain a change


_TUNED = "tuned."  # and a row's name: its values from --params

# Each key's aspect, and how a sentence names it. One that ends in a dot stands for all that start so.
_KEYS = {
    "model": (Aspect.MODEL, "model"),
    "kernel.": (Aspect.KERNELS, "{}"),
    "driver": (Aspect.DRIVER, "driver"),
    "platform": (Aspect.DRIVER, "platform"),
    "label": (Aspect.LABEL, "label"),
    "cache": (Aspect.SETTINGS, "cache mode"),
    "flush_size": (Aspect.SETTINGS, "flush size"),
    "build_options": (Aspect.SETTINGS, "build options"),
    "params": (Aspect.SETTINGS, "tunables"),
    _TUNED: (Aspect.SETTINGS, "tuned values"),
    "timing.settle": (Aspect.METHOD, "settling"),  # a device that has throttled is slower
    "source": (Aspect.SETTINGS, "source"),
    "command_id": (Aspect.SETTINGS, "command"),
    "commit": (Aspect.COMMIT, "commit"),
    "build_id": (Aspect.COMMIT, "executable"),
    "device_id": (Aspect.CARD, "card"),
    "num_cpus": (Aspect.PROCESSOR, "CPU count"),
    "caches": (Aspect.PROCESSOR, "CPU caches"),
    "device": (Aspect.OTHER, "device name"),
    "version.": (Aspect.BUILD, "{} version"),
    "library_version": (Aspect.BUILD, "library_version"),
    "library_build_type": (Aspect.BUILD, "library_build_type"),
    "cpu_scaling_enabled": (Aspect.BUILD, "cpu_scaling_enabled"),
    "timing.": (Aspect.TIMING, "timing: {}"),
    "verified": (Aspect.CHECKING, "verification"),
}
# Keys that say when and where a result was made, or what it found.
_INCIDENTAL = re.compile(
    r"ceiling.*|clbench_format|json_schema_version|family_flags|board|device_type|lock_step|simulated"
    r"|host_name|executable|program|load_avg|mhz_per_cpu|git.*|out(put)?[ _.-]?file"
    r"|(.*[ _.-])?(date|time|timestamp|id|uuid|pid|commit|sha|hash|branch|git)([ _.-].*)?",
    re.IGNORECASE,
)
# Older files lack many of these keys, so absence there means unknown, and not none.
_WHERE_BOTH_SAY = Aspect.BUILD | Aspect.TIMING | Aspect.PROCESSOR | Aspect.OTHER
_MOST_NAMED = 4


def identity(result: Result, aspects: Aspect) -> Identity:
    """Equal for two results just where they agree in all of `aspects`."""
    return tuple(sorted((key, result.context[key]) for key in _keys(result, aspects) if result.context[key]))


def machine_title(result: Result) -> str:
    """Its device or, where it names none, its processor."""
    facts = (f"{_kind(key)[2]} {_shown(key, value)}" for key, value in identity(result, Aspect.PROCESSOR))
    return result.device or ", ".join(facts)


def what_tells_apart(results: Sequence[Result]) -> list[str]:
    """For results of several series on one model, what is particular to each: `cache: warm`."""
    titles = _particulars(results, Aspect.SERIES)
    return (
        titles if len(set(titles)) == len(results) else _particulars(results, Aspect.SERIES | Aspect.SOFTWARE)
    )


def _particulars(results: Sequence[Result], aspects: Aspect) -> list[str]:
    titles: list[list[str]] = [[] for _ in results]
    tunings = [result.prefixed(_TUNED) for result in results]
    kinds = [tuning for place, tuning in enumerate(tunings) if tuning and tuning not in tunings[:place]]
    for title, tuning in zip(titles, tunings, strict=True):
        if tuning and tunings.count(tuning) < len(results):
            title.append("tuned" if len(kinds) == 1 else f"tuning {kinds.index(tuning) + 1}")
    for key in {
        key: None for result in results for key in _keys(result, aspects) if not key.startswith(_TUNED)
    }:
        values = [_shown(key, result.context.get(key, "")) for result in results]
        for title, value in zip(titles, _abridged(values) if len(set(values)) > 1 else (), strict=False):
            title += [f"{key.removesuffix('_id')}: {value}"] if value else []
    return [", ".join(title) for title in titles]


def differences(base: Result, new: Result, aspects: Aspect = Aspect.CAUSES) -> tuple[str, ...]:
    """Phrases such as `driver (5 → 6)`."""
    return _phrases(_changes(base, new, aspects))


def tuned_values(result: Result, name: str) -> str:
    """What --params set for this row: `FILE:NAME=VALUE …`."""
    return result.context.get(_TUNED + short_name(listed_name(name)), "")


def differences_for_row(
    name: str, base: Sequence[Result], new: Sequence[Result], aspects: Aspect = Aspect.POOL & Aspect.CAUSES
) -> tuple[str, ...]:
    """Leaves out the kernels, tunables and flags that belong to other benchmarks."""
    old, young = (
        next((r.rows[name] for r in results if name in r.rows), Row(name)) for results in (base, new)
    )
    files = {*old.kernels, *young.kernels}
    same_work = bool(old.work_id) and old.work_id == young.work_id
    changes = {}
    for key, (aspect, title, before, after) in _changes(base[0], new[0], aspects).items():
        if key == "params":
            before, after = (_tunables_of(files, text) for text in (before, after))
        foreign_kernel = aspect is Aspect.KERNELS and title not in files
        foreign_flag = key in _flags(new[0]) and (
            same_work or (key in LIBRARY_FLAGS and young.role is not Role.LIBRARY)
        )
        if not foreign_kernel and not foreign_flag and not key.startswith(_TUNED):
            changes[key] = aspect, title, before, after
    tunings = tuned_values(base[0], name), tuned_values(new[0], name)
    tuned = _change("tuned values", *tunings) if aspects & Aspect.SETTINGS else []
    return (*_phrases(changes), *tuned, *_change("label", old.label, young.label))


def difference_in_state(base: Sequence[Row], new: Sequence[Row]) -> tuple[str, ...]:
    """Names the device's clock, where one benchmark's processes ran at another on each side."""
    readings = [
        [mhz for row in rows if (mhz := row.counters.get("clock_mhz", 0)) > 0] for rows in (base, new)
    ]
    if not all(readings) or math.isclose(*(clocks := [median(side) for side in readings]), rel_tol=0.01):
        return ()
    reasons = sorted({reason for row in (*base, *new) for reason in row.throttle.split()})
    why = f"; throttled: {', '.join(reasons)}" if reasons else ""
    return (f"the device's clock ({clocks[0]:.0f} → {clocks[1]:.0f} MHz{why})",)


def _flags(result: Result) -> list[str]:
    return result.context.get("family_flags", "").split()


@lru_cache(maxsize=4096)
def _kind(key: str) -> tuple[int, Aspect, str]:
    """A key's place in a sentence, its aspect and its title."""
    for place, (known, (aspect, title)) in enumerate(_KEYS.items()):
        if key == known or (known.endswith(".") and key.startswith(known)):
            return place, aspect, title.format(key.removeprefix(known))
    return len(_KEYS), Aspect(0) if _INCIDENTAL.fullmatch(key) else Aspect.OTHER, key


def _keys(result: Result, aspects: Aspect) -> dict[str, tuple[Aspect, str]]:
    if result.device:
        aspects &= ~Aspect.PROCESSOR
    kinds = {key: _kind(key)[1:] for key in sorted(result.context, key=_kind_order)}
    kinds |= {key: (Aspect.SETTINGS, TITLES.get(key, key)) for key in _flags(result) if key in kinds}
    return {key: kind for key, kind in kinds.items() if kind[0] & aspects}


def _kind_order(key: str) -> tuple[int, str]:
    return _kind(key)[0], key


_Changes = Mapping[str, tuple[Aspect, str, str, str]]  # by key: its aspect, its title and the two values


@lru_cache(maxsize=16)  # every row of a comparison asks about the same two results
def _changes(base: Result, new: Result, aspects: Aspect) -> _Changes:
    if base.model != new.model:  # of course two devices differ in name, and in all that describes them
        aspects &= ~Aspect.OTHER
    kinds = _keys(base, aspects) | _keys(new, aspects)
    return {
        key: (aspect, title, before, after)
        for key, (aspect, title) in sorted(kinds.items(), key=lambda item: _kind_order(item[0]))
        if (before := base.context.get(key, "")) != (after := new.context.get(key, ""))
        and not (aspect & _WHERE_BOTH_SAY and (key in base.context) != (key in new.context))
    }


def _phrases(changes: _Changes) -> tuple[str, ...]:
    files: list[str] = []
    tuned: list[str] = []
    known: list[str] = []
    other: list[str] = []
    for key, (aspect, title, before, after) in changes.items():
        if aspect is Aspect.KERNELS:
            files.append(title)
        elif key.startswith(_TUNED):
            tuned.append(key.removeprefix(_TUNED))
        else:
            (other if aspect is Aspect.OTHER else known).extend(
                _change(title, _shown(key, before), _shown(key, after))
            )
    kernels = [f"kernel source ({', '.join(_some(files, 'more'))})"] if files else []
    known += [f"tuned values ({', '.join(_some(tuned, 'more'))})"] if tuned else []
    return (*kernels, *known, *_some(other, "more keys of the context"))


def _some(items: list[str], rest: str) -> list[str]:
    shown = _MOST_NAMED - 1
    return [*items[:shown], f"{len(items) - shown} {rest}"] if len(items) > _MOST_NAMED else items


def _tunables_of(files: Collection[str], params: str) -> str:
    return " ".join(word for word in params.split() if word.partition(":")[0] in files)


def _shown(key: str, value: str) -> str:
    if key == "caches":  # a list of objects
        return "/".join(f"{int(size) >> 10}K" for size in re.findall(r'"size": ([0-9]{1,18})', value))
    if key == "device" and value.startswith(
        f"{model_of(value)} ("
    ):  # just the versions that follow the model
        return value.removeprefix(model_of(value)).strip(" ()").replace(",", "")
    return value


def _change(what: str, old: str, new: str) -> list[str]:
    if old == new:
        return []
    old, new = _abridged([old, new])
    return [f"{what} ({old or 'none'} → {new or 'none'})"]


def _abridged(values: list[str]) -> list[str]:
    """In a long list of options or parameters, only the words that differ are of interest."""
    lists = [value.split() for value in values]
    shared = set(lists[0]).intersection(*lists)
    if max(map(len, lists)) <= 5 or all(shared.issuperset(words) for words in lists):
        return values
    return [" ".join(word for word in words if word not in shared) for words in lists]

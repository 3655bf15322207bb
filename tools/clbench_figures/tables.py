"""Every table of the recorded results that a marker can name."""

from collections.abc import Callable, Sequence

from clbench_figures import device_tables
from clbench_track.analysis.report.devices import Device
from clbench_track.base.errors import TrackError

TABLES: dict[str, Callable[[Sequence[Device]], str]] = {
    "headline": device_tables.headline,
    "sources": device_tables.sources,
    "best": device_tables.best,
    "ladders": device_tables.ladders,
}


def generate(request: str, devices: Sequence[Device]) -> str:
    """`request` is a table's name. Any further words choose devices, each by a part of its name."""
    name, *words = request.split() or [""]
    if name not in TABLES:
        raise TrackError(f"there is no table {name!r}; the tables are {', '.join(TABLES)}")
    chosen = [device for word in words for device in _named(word, devices)] or devices
    if text := TABLES[name](list(dict.fromkeys(chosen))):
        return text
    raise TrackError(f"the results hold nothing for the table {name!r}")


def _named(word: str, devices: Sequence[Device]) -> list[Device]:
    if found := [device for device in devices if device.answers_to(word)]:
        return found
    raise TrackError(f"{word!r} names none of the devices: {', '.join(device.title for device in devices)}")

"""Reads result files and folders into the one object that every format of the report renders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from clbench_track.analysis.history.series import Series, build_series
from clbench_track.analysis.report.devices import Device, gather_devices, make_titles_distinct
from clbench_track.analysis.report.slow_cards import SlowCard, find_slow_cards
from clbench_track.base.config import Config
from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell
from clbench_track.results.identify import identify
from clbench_track.results.model import Result
from clbench_track.results.read.files import read_results
from clbench_track.storage.sources import Reader

_RECORDED = Path(__file__).parent / "recorded"


@dataclass(frozen=True)
class Survey:
    devices: list[Device]
    baseline: Device
    slow_cards: list[SlowCard]
    series: list[Series]
    wanted: Callable[[str], bool]
    files: list[Path]

    @property
    def names(self) -> list[str]:
        """Every benchmark, with each family's together."""
        rows = {name: row for device in self.devices for name, row in device.rows.items()}
        families = dict.fromkeys(row.family for row in rows.values())
        place = {family: index for index, family in enumerate(families)}
        return sorted(rows, key=lambda name: place[rows[name].family])


def read_survey(
    paths: Sequence[Path],
    wanted: Callable[[str], bool] = lambda _: True,
    baseline: str = "",
    config: Config | None = None,
    reader: Reader | None = None,
    reference: bool = False,
) -> Survey:
    """With `reference`, the devices that ship with the package follow the others."""
    reader = reader or Reader()
    results = reader.read(paths) if paths or reader.store or not reference else []
    config = config or Config()
    if any(result.is_simulated for result in results) and (
        reference or not all(r.is_simulated for r in results)
    ):
        tell("Leaving out the simulated results, which are not ranked against measured ones.")
        results = [result for result in results if not result.is_simulated]
    results = identify(results, config)
    series = build_series(results, [*paths[:1], Path()], config.renames)
    devices = gather_devices(results, series)
    if results and not any(device.rows for device in devices):
        raise TrackError(f"there are no benchmarks in {', '.join(map(str, paths)) or 'the store'}")
    own = list(devices)
    devices += _recorded_devices(results) if reference else []
    make_titles_distinct(devices)
    for device in devices:
        device.rows = {name: row for name, row in device.rows.items() if wanted(name)}
    devices = [device for device in devices if device.rows]
    if not devices:
        raise TrackError("--filter matches no benchmark")
    files = [result.path for result in results]
    slow_cards = [card for card in find_slow_cards(devices) if card.device in own]
    return Survey(devices, _choose(devices, baseline), slow_cards, series, wanted, files)


def _recorded_devices(own: Sequence[Result]) -> list[Device]:
    """They are gathered apart, so that none is taken for an earlier state of the user's card."""
    given = {result.path.resolve() for result in own}
    results = [result for result in read_results(_RECORDED) if result.path.resolve() not in given]
    devices = gather_devices(results, build_series(results, [_RECORDED], Config().renames))
    for device in devices:
        device.title += " · reference"
    return devices


def _choose(devices: list[Device], wanted: str) -> Device:
    if not wanted:
        return devices[0]
    exact = [device for device in devices if device.title == wanted]
    matches = exact or [device for device in devices if device.answers_to(wanted)]
    if len(matches) != 1:
        titles = "".join(f"\n  {device.title}" for device in matches or devices)
        raise TrackError(f"--baseline={wanted} matches {len(matches) or 'no'} devices; choose from{titles}")
    return matches[0]

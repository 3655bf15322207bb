"""Finds a card that is slower than the others of its model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median, median_high

from clbench_track.analysis.report.devices import Device
from clbench_track.analysis.report.measurements import Measurement
from clbench_track.base.units import count

_THRESHOLD = 0.05


@dataclass(frozen=True)
class SlowCard:
    device: Device
    peers: int
    excess: dict[str, float]  # by group of benchmarks: 0.25 takes a quarter longer

    @property
    def sentence(self) -> str:
        groups = ", ".join(f"{group} by {excess:.0%}" for group, excess in self.excess.items())
        return f"{self.device.title} is slower than {count(self.peers, 'other')} of its model: {groups}."


def find_slow_cards(devices: Sequence[Device]) -> list[SlowCard]:
    found = []
    for device in devices:
        peers = [other for other in devices if other is not device and other.model == device.model != ""]
        if excess := _excess(device, peers):
            found.append(SlowCard(device, len(peers), excess))
    return found


def _excess(device: Device, peers: list[Device]) -> dict[str, float]:
    """Judges each family apart, since slow memory or a narrow bus shows in only some of them.

    An application's rows are left out, since its input and its host set them too.
    """
    groups: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for row in device.rows.values():
        if row.is_vendor or row.is_total or row.part_of or not row.time_ns or _measures_the_host(row):
            continue
        others = (peer.rows.get(row.name) for peer in peers)
        rivals = [other for other in others if other and other.time_ns and other.code == row.code]
        if rivals:
            # The higher median, so that one unusually fast card does not make the rest look slow.
            usual = median_high(other.time_ns for other in rivals if other.time_ns)
            noise = 2 * max(row.doubt, median(other.doubt for other in rivals))
            groups[_group(row)].append((row.time_ns / usual - 1, noise))
    medians = {
        group: [median(column) for column in zip(*rows, strict=True)] for group, rows in groups.items()
    }
    return {
        group: excess for group, (excess, noise) in medians.items() if excess > max(_THRESHOLD, 2 * noise)
    }


def _measures_the_host(row: Measurement) -> bool:
    """Other transfers stay in, because a card in a narrow slot is a slow card."""
    return row.host_dependent and (not row.transfers or "pageable" in row.shape.tags)


def _group(row: Measurement) -> str:
    return f"{row.family}/{row.variant}" if row.is_ceiling else row.family

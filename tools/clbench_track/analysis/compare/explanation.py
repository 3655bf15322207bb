"""Says which of a benchmark's commands took the extra time, and what differs in it."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from clbench_track.analysis.compare.verdicts import CommandChange
from clbench_track.base.units import format_time
from clbench_track.results.model import Command, Row

_MOST_NAMED = 3
_MOST_OVERLAP = 1000
_NOTABLE_SHARE = 0.2  # of the row's change


class _Use(NamedTuple):
    """What one side does under one name, which may be built or launched in several ways."""

    share: float = 0.0  # of the row's time; unlike a time, it holds from one process to the next
    launches: int = 0
    commands: Sequence[Command] = ()


def _size(sizes: tuple[int, ...]) -> str:
    return "×".join(map(str, sizes))


def _bytes(size: int | None) -> str | None:
    return None if size is None else f"{size:,} B"


# How a phrase names each property of a kernel, and its value as text; None where the driver did not say.
_PROPERTIES: dict[str, Callable[[Command], str | None]] = {
    "global size": lambda kernel: _size(kernel.global_size),
    "work-group": lambda kernel: _size(kernel.local_size) or "the driver's choice",
    "registers": lambda kernel: None if kernel.registers is None else str(kernel.registers),
    "spills": lambda kernel: _bytes(kernel.spill_bytes),
    "local memory": lambda kernel: _bytes(kernel.local_bytes),
    "private memory": lambda kernel: _bytes(kernel.private_bytes),
}


def command_changes(
    base: Sequence[Row], new: Sequence[Row], base_ns: float, new_ns: float
) -> tuple[CommandChange, ...]:
    """Divides the row's two times among its commands. Those that moved furthest in the row's direction come
    first. Empty unless both sides list commands."""
    old, young = _by_name(base), _by_name(new)
    if not old or not young:
        return ()
    changes = []
    # The layer hashes a whole program, and not each kernel.
    code = "its program" if new[0].part_of else "code"
    for name in old | young:
        before, after = old.get(name, _Use()), young.get(name, _Use())
        found = tuple(_differences(before.commands, after.commands, code))
        changes.append(
            CommandChange(
                name, before.share * base_ns, after.share * new_ns, before.launches, after.launches, found
            )
        )
    return tuple(sorted(changes, key=lambda change: change.new_ns - change.base_ns, reverse=new_ns > base_ns))


def explain(changes: Sequence[CommandChange], extra_ns: float, work_ids: tuple[str, str]) -> Iterator[str]:
    """`extra_ns` is the change in the row's own time."""
    if changes and extra_ns:
        shares = [(change.new_ns - change.base_ns) / extra_ns for change in changes]
        named = [c for c, share in zip(changes, shares, strict=True) if share >= _NOTABLE_SHARE]
        if not named and sum(shares) >= 0.5:
            named = [changes[0]]
        named += [c for c in changes if c not in named and _was_edited(c)]
        yield from map(_phrase, named[:_MOST_NAMED])
        if len(named) > _MOST_NAMED:
            yield f"{len(named) - _MOST_NAMED} more of its commands changed"
        if sum(shares) < 0.5:
            yield "most of the change lies between its commands: in gaps, or in how they overlap"
    if all(work_ids) and not any(map(_was_edited, changes)):
        if work_ids[0] == work_ids[1]:
            yield "the device's work is identical, so the cause lies in the host, the driver or the machine"
        else:
            yield "its commands are alike, but their arguments, inputs or order differ"


def _by_name(rows: Sequence[Row]) -> dict[str, _Use]:
    processes = defaultdict(list)
    for row in rows:
        for name in dict.fromkeys(command.name for command in row.commands):
            processes[name].append((row, [command for command in row.commands if command.name == name]))
    return {
        name: _Use(
            statistics.median(_share(own, row) for row, own in uses),
            statistics.median_low(sum(c.count for c in own) for _, own in uses),
            [command for _, own in uses for command in own],
        )
        for name, uses in processes.items()
    }


def _share(commands: Sequence[Command], row: Row) -> float:
    """Commands of one name that overlap can add up to several times the row's time."""
    return min(max(sum(command.total_ns for command in commands) / (row.time_ns or 1), 0), _MOST_OVERLAP)


def _differences(base: Sequence[Command], new: Sequence[Command], code: str) -> Iterator[str]:
    if not base or not new:
        return
    old, young = ({command.code for command in side} - {""} for side in (base, new))
    if old and young and old != young:
        yield code
    old, young = ({word for command in side for word in _words(command.options)} for side in (base, new))
    if old != young:
        before, after = (" ".join(sorted(words)) or "none" for words in (old - young, young - old))
        yield f"options ({before} → {after})"
    for title, read in _PROPERTIES.items():
        old, young = ({text for command in side if (text := read(command))} for side in (base, new))
        if old and young and old != young:
            yield f"{title} ({_either(old, young)} → {_either(young, old)})"


def _either(own: set[str], other: set[str]) -> str:
    """One kernel may have dozens of shapes. Then those that the other side lacks come first."""
    ordered = sorted(own, key=lambda text: (len(own) > _MOST_NAMED and text in other, text))
    more = len(own) - _MOST_NAMED
    return " or ".join(ordered[:_MOST_NAMED]) + (f" or {more} more" if more > 0 else "")


def _words(options: str) -> list[str]:
    return options.replace("-D ", "-D").replace("-I ", "-I").split()


def _was_edited(change: CommandChange) -> bool:
    return bool(change.differences) or change.base_count != change.new_count


def _phrase(change: CommandChange) -> str:
    before, after = format_time(change.base_ns), format_time(change.new_ns)
    if not change.base_count:
        return f"{change.name} is new, and takes {after}"
    if not change.new_count:
        return f"{change.name} is gone, and took {before}"
    extra = change.new_ns - change.base_ns
    counts = [f"count ({change.base_count} → {change.new_count})"] * (change.base_count != change.new_count)
    found = ", ".join((*change.differences, *counts))
    cost = f"{format_time(abs(extra))} {'more' if extra >= 0 else 'less'} ({before} → {after})"
    return f"{change.name} takes {cost}" + (f", and differs in {found}" if found else "")

"""Follows a benchmark from one name to another."""

import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from clbench_track.base.names import short_name

_LEAST_LIKENESS = 0.5
_LEAST_ACROSS_FAMILIES = 0.6
_MOST_PAIRS_TRIED = 2000  # likeness is slow to work out, and a hint is not worth a wait


@dataclass(frozen=True)
class Renames:
    """The configuration's `[renames]`. An old name is a whole name, or its start up to a `/`."""

    table: Mapping[str, str] = field(default_factory=dict)

    def apply(self, name: str) -> str:
        """Its latest name, through any chain of renames. The longest old name that fits comes first."""
        unused = dict(self.table)
        while fitting := [old for old, new in unused.items() if _is_due(name, old, new)]:
            old = max(fitting, key=len)
            name = unused.pop(old) + name.removeprefix(old)
        return name

    def between(self, base: Collection[str], new: Collection[str]) -> dict[str, str]:
        """The name in NEW of each benchmark of BASE that goes by another there."""
        if not self.table:
            return {}
        come = {short_name(self.apply(name)): name for name in new if name not in base}
        latest = {name: short_name(self.apply(name)) for name in base}
        return {
            name: come.pop(key)
            for name, key in latest.items()
            if key in come and (name not in new or key != short_name(name))
        }


def likely_renames(gone: Iterable[str], come: Iterable[str]) -> dict[str, str]:
    """Pairs names that look alike and have the same sizes: the numbers after their first `/`."""
    groups: dict[tuple[str, ...], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, names in enumerate((gone, come)):
        for name in names:
            groups[tuple(re.findall(r"(?<![^\W_])[0-9]+", name.partition("/")[2]))][side].append(name)
    pairs = [(old, new) for olds, news in groups.values() for old in olds[:50] for new in news[:50]]
    scored = [
        (-difflib.SequenceMatcher(None, _without_sizes(old), _without_sizes(new)).ratio(), old, new)
        for old, new in pairs[:_MOST_PAIRS_TRIED]
    ]
    found: dict[str, str] = {}
    for score, old, new in sorted(scored):
        least = _LEAST_LIKENESS if old.partition("/")[0] == new.partition("/")[0] else _LEAST_ACROSS_FAMILIES
        if -score >= least and old not in found and new not in found.values():
            found[old] = new
    return found


def _without_sizes(name: str) -> str:
    return re.sub(r"/([^/:]*:)?[0-9]+(?=/|$)", "", short_name(name))


def _is_due(name: str, old: str, new: str) -> bool:
    """Where the new name extends the old one, a name that already has it is not renamed again."""
    return _starts(name, old) and not (_starts(new, old) and _starts(name, new))


def _starts(name: str, start: str) -> bool:
    return f"{name}/".startswith(f"{start}/")

"""The candidates for one row: every combination of its tunables' values."""

import itertools
import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

# A value for each tunable, in order. None leaves it at a default that differs between the row's programs.
Candidate = tuple[int | None, ...]
Values = dict[str, dict[str, int]]  # by kernel file, then by name


@dataclass(frozen=True)
class Tunable:
    file: str
    name: str
    declared: tuple[int, ...]  # ascending
    default: int | None

    @property
    def choices(self) -> tuple[int | None, ...]:
        return tuple(dict.fromkeys((*self.declared, self.default)))


@dataclass(frozen=True)
class Space:
    """A candidate states every value, defaults too. A default may depend on the shape, and the checks on
    awkward shapes must try the same code as was timed."""

    tunables: tuple[Tunable, ...]

    @classmethod
    def of(cls, tunables: Iterator[Tunable]) -> Self:
        return cls(tuple(tunable for tunable in tunables if len(tunable.choices) > 1))

    @property
    def default(self) -> Candidate:
        return tuple(tunable.default for tunable in self.tunables)

    @property
    def size(self) -> int:
        return math.prod(len(tunable.choices) for tunable in self.tunables)

    def sample(self, count: int, generator: random.Random) -> list[Candidate]:
        """All of them, where there are no more than `count`."""
        choices = [tunable.choices for tunable in self.tunables]
        if self.size <= count:
            return list(itertools.product(*choices))
        return [tuple(map(generator.choice, choices)) for _ in range(count)]

    def neighbours(self, candidate: Candidate) -> Iterator[Candidate]:
        """Those that differ from it in one value."""
        for place, tunable in enumerate(self.tunables):
            for value in tunable.choices:
                if value != candidate[place]:
                    yield (*candidate[:place], value, *candidate[place + 1 :])

    def steps(self, candidate: Candidate) -> Iterator[Candidate]:
        """Those neighbours whose changed value is the next declared one, up or down."""
        moves = ({place: way} for place in range(len(candidate)) for way in (-1, 1))
        return filter(None, (self._moved(candidate, move) for move in moves))

    def joint_steps(self, candidate: Candidate) -> Iterator[Candidate]:
        """Steps of several values at once, which keep tunables equal, in proportion or at one product."""
        places = range(len(candidate))
        groups = (places, *itertools.combinations(places, 2), *itertools.combinations(places, 3))
        together = (dict.fromkeys(group, way) for group in groups for way in (1, -1))
        opposed = ({up: 1, down: -1} for up, down in itertools.permutations(places, 2))
        return filter(None, (self._moved(candidate, move) for move in (*together, *opposed)))

    def _moved(self, candidate: Candidate, ways: Mapping[int, int]) -> Candidate | None:
        """Takes the next declared value at each of these places: up for 1, and down for -1."""
        moved = list(candidate)
        for place, way in ways.items():
            own, declared = candidate[place], self.tunables[place].declared[::way]
            if own is None or not (beyond := [value for value in declared if (value - own) * way > 0]):
                return None
            moved[place] = beyond[0]
        return tuple(moved)

    def values(self, candidate: Candidate) -> Values:
        values: Values = {}
        for tunable, value in zip(self.tunables, candidate, strict=True):
            if value is not None:
                values.setdefault(tunable.file, {})[tunable.name] = value
        return values

    def candidate(self, values: Mapping[str, Mapping[str, int]]) -> Candidate:
        def value(tunable: Tunable) -> int | None:
            own, former = values.get(tunable.file, {}), tunable.name.replace("HOST_", "TILE_", 1)
            return own.get(tunable.name, own.get(former, tunable.default))  # as release 0.1 named it

        return tuple(map(value, self.tunables))


def values_text(values: Values) -> str:
    """As --param takes them, and results record them."""
    return " ".join(f"{file}:{name}={value}" for file, own in values.items() for name, value in own.items())

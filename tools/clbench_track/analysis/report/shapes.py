"""A row's axes, as the report orders and writes them."""

import math
from dataclasses import dataclass

from clbench_track.results.model import Axes


@dataclass(frozen=True)
class Shape:
    """What the variants of a family have in common when they solve the same problem."""

    tags: tuple[str, ...]  # the axes that are text, such as a type or a layout
    sizes: tuple[tuple[str, float], ...]  # those that are numbers; the key is empty for an unnamed one

    @classmethod
    def of(cls, axes: Axes) -> "Shape":
        tags = tuple(value for value in axes.values() if isinstance(value, str))
        numbers = ((key, value) for key, value in axes.items() if not isinstance(value, str))
        return cls(tags, tuple(("" if key.removeprefix("arg").isdigit() else key, n) for key, n in numbers))

    @property
    def volume(self) -> float:
        """Orders the shapes of a family by their work."""
        return math.prod(size for _, size in self.sizes)

    @property
    def side(self) -> float | None:
        """The size, where the shape is a line, a square or a cube."""
        sizes = {size for _, size in self.sizes}
        return sizes.pop() if len(sizes) == 1 else None

    def __str__(self) -> str:
        """For people: `row NN 4096³`."""
        keys, sizes = [key for key, _ in self.sizes], [str(size) for _, size in self.sizes]
        if keys in (["rows", "cols"], ["m", "n", "k"]):
            sizes = [sizes[0] + "²³"[len(keys) - 2] if self.side else "×".join(sizes)]
        elif keys == ["in", "out"]:
            sizes = ["→".join(sizes)]
        elif keys == ["bytes"]:
            sizes = [_format_bytes(int(self.volume))]
        else:
            sizes = [f"{key}={_grouped(size)}" if key else str(size) for key, size in self.sizes]
        return " ".join([*self.tags, *sizes])


def _grouped(size: float) -> str:
    return f"{size:,}" if size >= 100_000 else str(size)


def _format_bytes(size: int) -> str:
    """Exact: the largest unit that divides the size."""
    units = (("GiB", 2**30), ("MiB", 2**20), ("GB", 10**9), ("MB", 10**6), ("KiB", 2**10), ("B", 1))
    return next((f"{size // scale} {unit}" for unit, scale in units if size and size % scale == 0), "0 B")

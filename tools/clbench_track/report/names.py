"""The parts of a benchmark's name: Family/variant/tag…/key:size…"""

import math
import re
from dataclasses import dataclass
from functools import cache

from clbench_track.model import short_name

_SIZE = re.compile(r"(?:(\w+):)?([0-9]{1,18})")
_ELEMENT_BYTES = {"char": 1, "short": 2, "half": 2, "int": 4, "float": 4, "long": 8, "double": 8}
_TIMING = re.compile(r"(manual|real|process)_time")


@dataclass(frozen=True)
class Name:
    family: str
    variant: str  # empty where the second part is already a size
    tags: tuple[str, ...]
    sizes: tuple[tuple[str, int], ...]  # the key is empty for a bare number
    case: str  # all after the variant: what the variants of a family have in common

    @property
    def volume(self) -> int:
        """Orders the cases of a family by their work."""
        return math.prod(size for _, size in self.sizes)

    @property
    def side(self) -> int | None:
        """The size, where the shape is a line, a square or a cube."""
        sizes = {size for _, size in self.sizes}
        return sizes.pop() if len(sizes) == 1 else None

    @property
    def shape(self) -> str:
        """The case for people: `row NN 4096³`."""
        keys, sizes = [key for key, _ in self.sizes], [str(size) for _, size in self.sizes]
        if keys in (["rows", "cols"], ["m", "n", "k"]):
            sizes = [sizes[0] + "²³"[len(keys) - 2] if self.side else "×".join(sizes)]
        elif keys == ["in", "out"]:
            sizes = ["→".join(sizes)]
        elif keys == ["bytes"]:
            sizes = [format_bytes(self.volume)]
        else:
            sizes = [f"{key}={_grouped(size)}" if key else str(size) for key, size in self.sizes]
        return " ".join([*self.tags, *sizes])

    @property
    def element_bytes(self) -> int:
        """Zero where the name gives no type."""
        return max((_ELEMENT_BYTES.get(tag.removeprefix("u"), 0) for tag in self.tags), default=0)

    def size(self, key: str) -> int | None:
        return dict(self.sizes).get(key)


@cache
def parse_name(name: str) -> Name:
    family, *rest = short_name(name).split("/")
    rest = [part for part in rest if not _TIMING.fullmatch(part)]
    variant = rest.pop(0) if rest and not _SIZE.fullmatch(rest[0]) else ""
    matches = [_SIZE.fullmatch(part) for part in rest]
    tags = tuple(part for part, match in zip(rest, matches, strict=True) if not match)
    sizes = tuple((match[1] or "", int(match[2])) for match in matches if match)
    return Name(family, variant, tags, sizes, "/".join(rest))


def _grouped(size: int) -> str:
    return f"{size:,}" if size >= 100_000 else str(size)


def format_bytes(size: int) -> str:
    """Exact: the largest unit that divides the size."""
    units = (("GiB", 2**30), ("MiB", 2**20), ("GB", 10**9), ("MB", 10**6), ("KiB", 2**10), ("B", 1))
    return next((f"{size // scale} {unit}" for unit, scale in units if size and size % scale == 0), "0 B")

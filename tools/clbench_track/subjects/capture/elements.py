"""The types of OpenCL C's numbers, and which of them a saved array holds."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_SCALARS = {
    **{"char": "i1", "short": "i2", "int": "i4", "long": "i8"},
    **{"uchar": "u1", "ushort": "u2", "uint": "u4", "ulong": "u8"},
    **{"half": "f2", "float": "f4", "double": "f8"},
}
_BUILT_IN = re.compile(rf"({'|'.join(_SCALARS)})(2|3|4|8|16)?")
_ORDINARY = 1e-20, 1e20  # an integer, read as a float, is far smaller or no number


class Element(NamedTuple):
    scalar: str
    lanes: int = 1

    def __str__(self) -> str:
        return f"{self.scalar}{self.lanes if self.lanes > 1 else ''}"

    @property
    def dtype(self) -> np.dtype[np.generic]:
        return np.dtype(_SCALARS[self.scalar])

    @property
    def size(self) -> int:
        return self.dtype.itemsize * (4 if self.lanes == 3 else self.lanes)


def declared(type_name: str, source: str) -> Element | None:
    """Follows a typedef of which `source` has only one. None for a struct."""
    name = type_name.rstrip("* ").replace("unsigned ", "u")
    if not _BUILT_IN.fullmatch(name):
        meanings = set(re.findall(rf"\btypedef\s+([\w \t]+?)\s+{re.escape(name)}\s*;", source))
        name = meanings.pop().replace("unsigned ", "u") if len(meanings) == 1 else ""
    found = _BUILT_IN.fullmatch(name)
    return Element(found[1], int(found[2] or 1)) if found else None


def guessed(before: NDArray[np.uint8], after: NDArray[np.uint8]) -> Element:
    """Floating point only if all that the kernel wrote looks like it, since integers are compared exactly."""
    if after.size % 4:
        return Element("uchar")
    words = np.dtype("u8" if after.size % 8 == 0 else "u4")
    written = after.view(words)[after.view(words) != before.view(words)]
    values = written if written.size else after.view(words)
    # A double that is a round number also looks like a zero and a float.
    kinds = ["double", "float"] if not values.view("u4")[::2].any() else ["float", "double"]
    for element in map(Element, kinds):
        if element.size <= words.itemsize and values.any():
            sizes = np.abs(values.view(element.dtype))
            if np.all((sizes == 0) | ((sizes > _ORDINARY[0]) & (sizes < _ORDINARY[1]))):
                return element
    return Element("uint")

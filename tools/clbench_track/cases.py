"""Writes a case file for `clbench --cases` from NumPy arrays. This module is public."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clbench_track.results.case_file import ENDING, case_text

__all__ = ["write_case"]

_TYPES = {"i1": "char", "i2": "short", "i4": "int", "i8": "long", "f2": "half", "f4": "float", "f8": "double"}
_TYPES |= {code.replace("i", "u"): f"u{name}" for code, name in _TYPES.items() if "i" in code}
_TYPES |= {"b1": "uchar", "c8": "float2", "c16": "double2"}


def write_case(
    path: str | os.PathLike[str],
    file: str | os.PathLike[str],
    kernel: str,
    arguments: Sequence[object],
    *,
    global_size: int | Sequence[int],
    local_size: int | Sequence[int] | None = None,
    expect: Mapping[int, ArrayLike] | None = None,
    **keys: object,
) -> Path:
    """Writes the case at `path`, with its arrays beside it, and gives its path. Raises ValueError.

    `file` holds the kernel's source. Each argument is a NumPy array or scalar, or a dict of an argument's
    keys. `expect` gives the right contents of each array that the kernel writes, by its place among the
    arguments. `keys` are further keys of the case, such as `options` or `work`.
    """
    stem = Path(os.fspath(path).removesuffix(ENDING))
    expected, files = dict(expect or {}), dict[str, NDArray[Any]]()

    def saved(array: NDArray[Any], name: str) -> str:
        plain = np.ascontiguousarray(array, array.dtype.newbyteorder("<")).reshape(-1)
        files[f"{stem.name}.{name}.npy"] = plain.view("u1" if plain.dtype == bool else plain.real.dtype)
        return f"{stem.name}.{name}.npy"

    def table(place: int, argument: object) -> Mapping[str, object]:
        if isinstance(argument, Mapping):
            return argument
        if not isinstance(argument, np.ndarray | np.generic):
            raise ValueError(f"argument {place} needs a NumPy type, as in np.int32(3) or np.float32(0.5)")
        if argument.ndim == 0 and argument.dtype.kind == "V":  # a struct, or one of PyOpenCL's vectors
            return {"bytes": argument.tobytes().hex()}
        if not (name := _TYPES.get(argument.dtype.str[1:])):
            raise ValueError(f"argument {place} holds {argument.dtype}; give a view of it as plain numbers")
        if argument.ndim == 0:
            value = int(argument.item()) if argument.dtype == bool else argument.item()
            return {"type": name, "value": [value.real, value.imag] if isinstance(value, complex) else value}
        own = {"name": f"argument{place}", "type": name, "input": saved(np.asarray(argument), f"{place}")}
        if place in expected:
            wanted = np.asarray(expected.pop(place), argument.dtype)
            if wanted.size != argument.size:
                raise ValueError(f"expect[{place}] has {wanted.size} elements, and the array {argument.size}")
            own["expect"] = saved(wanted, f"{place}.expected")
        return own

    tables = [table(*each) for each in enumerate(arguments)]
    if expected:
        raise ValueError(f"expect names argument {min(expected)}, which is no array")
    if not Path(file).is_file():
        raise ValueError(f"there is no kernel file {file}")
    ranges = {"global": np.asarray(global_size).tolist(), "local": np.asarray(local_size).tolist()}
    source = os.path.relpath(Path(file).resolve(), stem.parent.resolve())
    text = case_text({"file": source, "kernel": kernel, **ranges, **keys, "arguments": tables})

    stem.parent.mkdir(parents=True, exist_ok=True)
    for name, array in files.items():
        np.save(stem.with_name(name), array)
    case = stem.with_name(stem.name + ENDING)
    case.write_text(text, encoding="utf-8")
    return case

"""A bundle: the processes of one recording in one small file, as a store keeps them.

It is two lines of JSON, packed by xz. The first is an index, with all that a history asks of every row. The
second has the results. In both, what the processes share is written once.
"""

import json
import lzma
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from sys import intern
from typing import Any, cast

from clbench_track.base.decode import from_xz, load_json
from clbench_track.base.errors import FormatError
from clbench_track.results.document import Document
from clbench_track.results.model import Result, Role, Row, Status

SUFFIX = ".jsonl.xz"

_FORMAT = 1
# What the processes share is copied for each, so a small bundle could fill the memory.
_MOST_PROCESSES = 10_000
_MOST_VALUES = 20_000_000
# {"each": [...]} stands where the processes differ, with the value of each. Beside other keys of an object,
# it holds the keys that only some processes have.
_EACH = "each"
# The later digits of a measurement are noise, which no packing shrinks. It keeps these, by its suffix.
_DIGITS = {"_percent": 3, "_ns": 4}
_OTHER_DIGITS = 5  # where a whole number may be a count, and stays exact
_STATUSES = {status.value: status for status in Status}
_ROLES = {role.value: role for role in Role}

Rows = Mapping[str, Row]


@dataclass(slots=True)
class _Indexed:
    """Stands in for a `Row`. What the index lacks comes from the real one, which is made on demand."""

    unpack: Callable[[], Rows]
    name: str
    status: Status
    role: Role
    kernels: tuple[str, ...]
    time_ns: float | None
    message: str
    label: str
    clock: str
    headline: str
    work: float | None
    work_inferred: bool
    work_id: str

    def __getattr__(self, field: str) -> Any:
        return getattr(self.unpack()[self.name], field)


_COLUMNS = [field.name for field in fields(_Indexed)][1:]


def pack(documents: Sequence[Document], results: Sequence[Result]) -> bytes:
    """`results` are the same processes, as the tools read them."""
    columns = {
        column: _merge(
            [[getattr(row, column) for row in result.rows.values()] for result in results], exact=True
        )
        for column in _COLUMNS
    }
    context = _merge([document.context for document in documents], exact=True)
    index = {"bundle_format": _FORMAT, "processes": len(documents), "context": context, "rows": columns}
    whole = {"benchmarks": _merge([document.entries for document in documents], exact=False)}
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in (index, whole))
    return lzma.compress(text.encode(), filters=[{"id": lzma.FILTER_LZMA2, "dict_size": 1 << 20, "pb": 0}])


def unpack(data: bytes) -> list[Document]:
    with _checked():
        index, rest = _open(data)
        contexts, entries = _expand([index["context"], load_json(rest)["benchmarks"]], index["processes"])
        return [
            Document(dict(context), list(map(dict, own)), lambda _: 2)
            for context, own in zip(contexts, entries, strict=True)
        ]


def read_index(data: bytes, rows_of: Callable[[int], Rows]) -> list[tuple[dict[str, Any], Rows]]:
    """Each process's context and rows. `rows_of` makes the real rows of the process with that number."""

    def process(number: int) -> tuple[dict[str, Any], Rows]:
        def real() -> Rows:
            return rows_of(number)

        # An earlier release took a foreign row's role from its name.
        roles = _ROLES if "clbench_format" in contexts[number] else dict.fromkeys(_ROLES, Role.KERNEL)
        table = zip(*(column[number] for column in columns), strict=True)
        rows = {
            intern(name): _Indexed(real, name, _STATUSES[status], roles[role], tuple(kernels), *rest)
            for name, status, role, kernels, *rest in table
        }
        return dict(contexts[number]), cast(Rows, rows)

    with _checked():
        index, _ = _open(data)
        parts = [index["context"], *(index["rows"][column] for column in _COLUMNS)]
        contexts, *columns = _expand(parts, index["processes"])
        return [process(number) for number in range(index["processes"])]


def _open(data: bytes) -> tuple[dict[str, Any], bytes]:
    first, _, rest = from_xz(data).partition(b"\n")
    index = load_json(first)
    if (version := index["bundle_format"]) != _FORMAT:
        raise FormatError(
            f"bundle_format is {version!r:.40}, and this clbench-track reads {_FORMAT}; install a newer one"
        )
    return index, rest


@contextmanager
def _checked() -> Iterator[None]:
    """xz's checksum finds damage, so a fault in the content means that something else wrote it."""
    try:
        yield
    except (ValueError, LookupError, TypeError):
        raise FormatError("not a bundle of results, as `record --store` writes them") from None


def _merge(values: list[Any], exact: bool, name: str = "") -> Any:
    first = values[0]
    if all(type(value) is dict for value in values):
        shared = [key for key in first if key != _EACH and all(key in value for value in values)]
        merged = {key: _merge([v[key] for v in values], exact or key == "real_time", key) for key in shared}
        rest = [{key: item for key, item in value.items() if key not in merged} for value in values]
        return merged | {_EACH: rest} if any(rest) else merged
    if all(type(value) in (list, tuple) and len(value) == len(first) for value in values):
        return [_merge(list(items), exact, name) for items in zip(*values, strict=True)]
    if all(type(value) is type(first) and value == first for value in values):
        return first
    return {_EACH: [_short(value, exact, name) for value in values]}


def _short(value: Any, exact: bool, name: str) -> Any:
    if type(value) is not float:
        return value
    digits = _DIGITS.get(name[name.rfind("_") :])
    if not exact and (digits or not value.is_integer()):
        value = float(f"{value:.{digits or _OTHER_DIGITS}g}")
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _expand(parts: list[Any], processes: int) -> list[list[Any]]:
    """Each part, as each process has it."""
    if processes > _MOST_PROCESSES:
        raise FormatError(f"damaged: it claims more than the limit of {_MOST_PROCESSES:,} processes")
    if processes * _shared_values(parts) > _MOST_VALUES:
        raise FormatError(f"damaged: it unpacks to more than the limit of {_MOST_VALUES:,} values")
    return [_split(part, processes) for part in parts]


def _shared_values(merged: Any) -> int:
    if type(merged) is dict:
        merged = [value for key, value in merged.items() if key != _EACH]
    return 1 + sum(map(_shared_values, merged)) if type(merged) is list else 1


def _split(merged: Any, count: int) -> list[Any]:
    """Undoes `_merge`."""
    if type(merged) is dict and merged:
        if merged.keys() == {_EACH}:
            return list(merged[_EACH])
        shared = {key: value for key, value in merged.items() if key != _EACH}
        pairs = zip(_split(list(shared.values()), count), merged.get(_EACH, [{}] * count), strict=True)
        return [dict(zip(shared, own, strict=True)) | rest for own, rest in pairs]
    if type(merged) is list and {dict, list} & set(map(type, merged)):
        return [list(own) for own in zip(*(_split(item, count) for item in merged), strict=True)]
    return [merged] * count

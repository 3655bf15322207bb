"""A saved launch's arguments, as the tables of a case file. An array's contents are still paths."""

import math
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from clbench_track.subjects.capture.elements import Element, declared, guessed
from clbench_track.subjects.capture.saved import RefusalError, Saved, decoded

Table = dict[str, Any]

# OpenCL's constants.
_GLOBAL, _CONSTANT = 0x119B, 0x119D
_READ_ONLY, _CONST = 0x11A0, 1
_BUFFER, _IMAGE_OF_BUFFER, _LAYERED = 0x10F0, 0x10F6, (0x10F3, 0x10F5)
_ADDRESSING = ("NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT")
_FIRST_ADDRESSING, _LINEAR = 0x1130, 0x1141
_ORDERS = dict(
    enumerate(("R", "A", "RG", "RA", "RGB", "RGBA", "BGRA", "ARGB", "INTENSITY", "LUMINANCE"), 0x10B0)
)
_CHANNELS = {
    0x10D0: ("SNORM_INT8", "char"),
    0x10D1: ("SNORM_INT16", "short"),
    0x10D2: ("UNORM_INT8", "uchar"),
    0x10D3: ("UNORM_INT16", "ushort"),
    0x10D7: ("SIGNED_INT8", "char"),
    0x10D8: ("SIGNED_INT16", "short"),
    0x10D9: ("SIGNED_INT32", "int"),
    0x10DA: ("UNSIGNED_INT8", "uchar"),
    0x10DB: ("UNSIGNED_INT16", "ushort"),
    0x10DC: ("UNSIGNED_INT32", "uint"),
    0x10DD: ("HALF_FLOAT", "half"),
    0x10DE: ("FLOAT", "float"),
}


@dataclass(frozen=True)
class Array:
    table: Table
    element: Element
    after: Path
    may_be_written: bool
    has_changed: bool


@dataclass
class Arguments:
    tables: list[Table] = field(default_factory=list)
    memory: list[Table] = field(default_factory=list)  # what overlapping sub-buffers are parts of
    arrays: list[Array] = field(default_factory=list)  # whose tables are among those


def arguments_of(saved: Saved, source: str) -> Arguments:
    records = [
        each
        | {"name": decoded(each["name"]) or f"argument{number}", "element": declared(each["type"], source)}
        for number, each in enumerate(saved.record["arguments"], 1)
    ]
    result = Arguments([{"name": each["name"]} for each in records])
    for record, table in zip(records, result.tables, strict=True):
        record["table"] = table
        if "root" in record:
            record["end"] = record["origin"] + (saved.folder / record["after"]).stat().st_size
        else:
            table |= _value(record)
    for group in _overlapping([record for record in records if "root" in record]):
        _add_array(group, saved.folder, result)
    return result


def _value(record: Table) -> Table:
    data, element = record["value"].encode("latin-1"), record["element"]
    if "sampler" in record:
        addressing, linear, normalized = record["sampler"]
        table: Table = {"sampler": f"CL_ADDRESS_{_ADDRESSING[addressing - _FIRST_ADDRESSING]}"}
        table |= {"filter": "CL_FILTER_LINEAR"} if linear == _LINEAR else {}
        return table | ({"normalized": True} if normalized else {})
    is_pointer = record["space"] in (_GLOBAL, _CONSTANT)
    if (is_pointer and any(data)) or record["type"] in ("queue_t", "sampler_t"):
        raise RefusalError(f"{record['name']} is a pipe, a queue, or an object from an unknown extension")
    if is_pointer:
        return {"null": True}
    if not data:
        element = element if element and record["size"] % element.size == 0 else Element("uchar")
        return {"type": str(element), "local": record["size"] // element.size}
    if element and element.size == len(data):
        # The shortest digits that give the same number back.
        lanes = np.frombuffer(data, element.dtype)[: element.lanes]
        values = [float(str(lane)) if element.dtype.kind == "f" else int(lane) for lane in lanes]
        if all(math.isfinite(value) and abs(value) < 2**63 for value in values):
            return {"type": str(element), "value": values if element.lanes > 1 else values[0]}
    return {"bytes": data.hex(" ", -4)}


def _overlapping(records: Sequence[Table]) -> Iterator[list[Table]]:
    group: list[Table] = []
    for record in sorted(records, key=lambda each: (each["root"], each["origin"])):
        if group and (record["root"] != group[0]["root"] or record["origin"] >= max(r["end"] for r in group)):
            yield group
            group = []
        group.append(record)
    yield from filter(None, [group])


def _add_array(group: Sequence[Table], folder: Path, result: Arguments) -> None:
    start, end = group[0]["origin"], max(each["end"] for each in group)
    whole = next((each for each in group if (each["origin"], each["end"]) == (start, end)), None)
    writers = [each for each in group if _may_write(each)]
    before, after = (
        folder / whole[key] if whole else _joined(group, key, folder) for key in ("before", "after")
    )
    contents = [np.memmap(path, np.uint8, "r") for path in (before, after)]
    has_changed = not np.array_equal(contents[0], contents[1])
    table = whole["table"] if whole else {"name": "+".join(each["name"] for each in group)}

    is_image = any(each["kind"] != _BUFFER for each in group)
    if is_image:
        element, layout = _image(group, end - start)
    else:
        element, layout = (writers or group)[0]["element"] or guessed(*contents), {}
        edges = math.gcd(*(each[key] - start for each in group for key in ("origin", "end")))
        element = next(e for e in (element, Element(element.scalar), Element("uchar")) if edges % e.size == 0)
    table |= {"type": str(element), **layout, "input": before}
    # The harness gives a kernel no right to write to an image that has only an input.
    table |= {"expect": after} if has_changed or (is_image and writers) else {}
    result.arrays.append(Array(table, element, after, bool(writers), has_changed))
    result.memory += [] if whole else [table]
    for part in (each for each in group if each is not whole):
        part["table"]["same_as"] = table["name"]
        if (part["origin"], part["end"]) != (start, end):
            offset, size = part["origin"] - start, part["end"] - part["origin"]
            part["table"] |= {"offset": offset // element.size, "count": size // element.size}


def _may_write(record: Table) -> bool:
    return not (
        record["qualifiers"] & _CONST or record["space"] == _CONSTANT or record["access"] == _READ_ONLY
    )


def _joined(group: Sequence[Table], key: str, folder: Path) -> Path:
    with (path := folder / secrets.token_hex(8)).open("wb") as file:
        for each in group:
            file.seek(each["origin"] - group[0]["origin"])
            file.write((folder / each[key]).read_bytes())
    return path


def _image(group: Sequence[Table], size: int) -> tuple[Element, Table]:
    image = group[0]
    if len(group) > 1:
        raise RefusalError(f"{image['name']} and {group[1]['name']} share memory, and one is an image")
    if image["kind"] == _IMAGE_OF_BUFFER or image["channels"] not in _CHANNELS:
        raise RefusalError(f"{image['name']} is an image1d_buffer_t, or an image of packed pixels")
    channels, scalar = _CHANNELS[image["channels"]]
    order = f"CL_{_ORDERS[image['order']]}" if image["order"] in _ORDERS else image["order"]
    layout = {"image": image["sides"], "channels": f"CL_{channels}", "order": order}
    lanes = size // math.prod(image["sides"]) // Element(scalar).size
    return Element(scalar, lanes), layout | ({"layered": True} if image["kind"] in _LAYERED else {})

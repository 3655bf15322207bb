"""From a file's bytes to text or JSON: compression, encodings, line ends, and the limits on any input."""

import gzip
import io
import json
import lzma
import math
import zlib
from itertools import chain
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from clbench_track.base.errors import FormatError

MAX_BYTES = 512 << 20
MAX_DEPTH = 64
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"

_GZIP_MAGIC = b"\x1f\x8b"


def read_text(path: Path) -> str:
    return to_text(read_bytes(path))


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    check_size(path.stat().st_size, limit)
    with path.open("rb") as file:
        return read_bounded(file, limit)


def load_json(text: str | bytes) -> Any:
    """Any fault is a FormatError."""
    try:
        root = json.loads(text)
    except json.JSONDecodeError as error:
        raise FormatError(f"not valid JSON: {error.msg}", error.lineno) from None
    except RecursionError:
        raise FormatError(TOO_DEEP) from None
    except ValueError:  # bytes that are not Unicode, or an integer of thousands of digits
        raise FormatError("not valid JSON") from None
    if is_too_deep(root):
        raise FormatError(TOO_DEEP)
    return root


def is_too_deep(root: Any) -> bool:
    level = [[root]]
    for _ in range(MAX_DEPTH + 1):
        members = (parent.values() if isinstance(parent, dict) else parent for parent in level)
        if not (level := [child for child in chain.from_iterable(members) if type(child) in (dict, list)]):
            return False
    return True


def from_xz(data: bytes) -> bytes:
    try:
        return read_bounded(lzma.LZMAFile(io.BytesIO(data)))
    except EOFError:
        raise FormatError("the xz data was cut short") from None
    except lzma.LZMAError as error:
        raise FormatError(f"the xz data is corrupt ({error})") from None


def to_text(data: bytes) -> str:
    if data.startswith(_GZIP_MAGIC):
        try:
            data = read_bounded(gzip.GzipFile(fileobj=io.BytesIO(data)))
        except EOFError:
            raise FormatError("the gzip data was cut short") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise FormatError(f"the gzip data is corrupt ({error})") from None
    # The library scores text as prose, which results are not. So it gets few candidates and little to score.
    candidates = [json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"]
    text = from_bytes(
        data, steps=1, chunk_size=2, threshold=math.inf, cp_isolation=candidates, preemptive_behaviour=False
    ).best()
    return str(text).replace("\r\n", "\n").replace("\r", "\n")


def read_bounded(file: io.BufferedIOBase, limit: int | None = None) -> bytes:
    chunks, size = [], 0
    while chunk := file.read(1 << 22):
        size += len(chunk)
        check_size(size, limit)
        chunks.append(chunk)
    return b"".join(chunks)


def check_size(size: int, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_BYTES):
        raise FormatError(f"larger than the limit of {limit >> 20} MiB")

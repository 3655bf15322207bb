"""From a file's bytes to text: compression, encodings, line ends and the size limit."""

import gzip
import io
import json
import lzma
import math
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from clbench_track.read.document import FormatError

MAX_BYTES = 512 << 20

_GZIP_MAGIC = b"\x1f\x8b"


def read_text(path: Path) -> str:
    return to_text(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    _check_size(path.stat().st_size)
    with path.open("rb") as file:
        return _read_bounded(file)


def from_xz(data: bytes) -> bytes:
    try:
        return _read_bounded(lzma.LZMAFile(io.BytesIO(data)))
    except EOFError:
        raise FormatError("the xz data was cut short") from None
    except lzma.LZMAError as error:
        raise FormatError(f"the xz data is corrupt ({error})") from None


def to_text(data: bytes) -> str:
    if data.startswith(_GZIP_MAGIC):
        try:
            data = _read_bounded(gzip.GzipFile(fileobj=io.BytesIO(data)))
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


def _read_bounded(file: io.BufferedIOBase) -> bytes:
    chunks, size = [], 0
    while chunk := file.read(1 << 22):
        size += len(chunk)
        _check_size(size)
        chunks.append(chunk)
    return b"".join(chunks)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise FormatError(f"larger than the limit of {MAX_BYTES >> 20} MiB")

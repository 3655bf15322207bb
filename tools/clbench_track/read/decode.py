"""From a file's bytes to text: gzip, encodings, line ends and the size limit."""

import codecs
import gzip
import io
import zlib
from pathlib import Path

from clbench_track.read.document import FormatError

MAX_BYTES = 512 << 20

_GZIP_MAGIC = b"\x1f\x8b"
# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)


def read_text(path: Path) -> str:
    _check_size(path.stat().st_size)
    with path.open("rb") as file:
        data = _read_bounded(file)
    if data.startswith(_GZIP_MAGIC):
        try:
            data = _read_bounded(gzip.GzipFile(fileobj=io.BytesIO(data)))
        except EOFError:
            raise FormatError("the gzip data was cut short") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise FormatError(f"the gzip data is corrupt ({error})") from None
    return _decode(data).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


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


def _decode(data: bytes) -> str:
    for marks, encoding in _MARKS:
        if data.startswith(marks):
            return data.decode(encoding, errors="replace")
    if data[:2].count(0) == 1:  # UTF-16 with no mark: the first character is ASCII
        return data.decode("utf-16-le" if data[0] else "utf-16-be", errors="replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")

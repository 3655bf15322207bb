"""Writing results and messages without losing earlier files or the exit status."""

import fcntl
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from clbench_track.base.errors import TrackError
from clbench_track.base.escape import printable

_LEAST_ROOM = 256 << 10  # bytes. A full disk still takes an empty file
_FORMAT_OF_SUFFIX = {
    ".txt": "text",
    ".md": "markdown",
    ".csv": "csv",
    ".json": "json",
    ".xml": "junit",
    ".html": "html",
    ".htm": "html",
}


def implied_format(path: Path | None, formats: Container[str], default: str) -> str:
    """The one of `formats` that a file's name asks for."""
    implied = _FORMAT_OF_SUFFIX.get(path.suffix.lower()) if path else None
    return implied if implied and implied in formats else default


def is_stdout(path: Path | None) -> bool:
    """No path, `-`, or any name of the file that standard output is, such as /dev/stdout."""
    return path is None or str(path) == "-" or _is_open_as(path, 1)


def write_output(text: str, path: Path | None = None) -> None:
    """Writes to `path` atomically, or to standard output where there is none."""
    if path is not None and not is_stdout(path):
        write_atomically(path, text)
        return
    if sys.stdout is None:
        raise TrackError("cannot write to standard output: it is closed")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        # A reader that has seen enough, such as `head`, must not change the gate's exit status.
        if not isinstance(error, BrokenPipeError):
            raise TrackError(f"cannot write to standard output: {error.strerror}") from error


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replaces `path` with `content`, or leaves it as it was."""
    data = content.encode("utf-8", errors="replace") if isinstance(content, str) else content
    try:
        # Behind /dev/stderr or /dev/fd/3 lies a log that others write to as well, before us and after.
        for descriptor in (int(entry.name) for entry in Path("/dev/fd").glob("*")):
            if _is_open_as(path, descriptor):
                with os.fdopen(descriptor, "wb", closefd=False) as stream:
                    stream.write(data)
                return
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe cannot be replaced
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{secrets.token_hex(8)}.part")
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TrackError(f"cannot write {path}: {error.strerror}") from error


def require_writable(folder: Path) -> None:
    """Fails before the benchmarks run instead of after."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(_LEAST_ROOM))
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise TrackError(f"cannot write to {folder}: {cause}") from None


def require_writable_file(path: Path) -> None:
    if path.is_dir():
        raise TrackError(f"cannot write {path}: it is a folder")
    if not path.exists():
        require_writable(path.parent)


def tell(message: str) -> None:
    """Prints a message for a person on standard error."""
    if sys.stderr is None:
        return
    try:
        print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _is_open_as(path: Path, descriptor: int) -> bool:
    with suppress(OSError):
        writable = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY
        return writable and os.path.samestat(path.stat(), os.fstat(descriptor))
    return False


def _discard(stream: TextIO) -> None:
    """Python flushes the stream again at exit, and would complain and change the exit status."""
    with Path(os.devnull).open("w") as null:
        os.dup2(null.fileno(), stream.fileno())

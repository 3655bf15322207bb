"""Learns which files of a revision an application opens, by inotify."""

import ctypes
import hashlib
import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from clbench_track.base.prose import is_prose

_OPENED, _OVERFLOW, _IS_FOLDER = 0x20, 0x4000, 0x4000_0000
_EVENT = struct.Struct("=iIII")  # the watch, what happened, a cookie, and the length of the name that follows

Contents = set[tuple[str, str]]  # each file's name, with its digest or where it leads


def are_alike(one: Contents | None, other: Contents | None, only_prose_differs: bool) -> bool:
    """Builds of the same sources may differ in a path or a date, and so may what the runs wrote."""
    if one is None or other is None:
        return False
    return all(only_prose_differs and not is_prose(name) for name, _ in one ^ other)


class OpenedFiles:
    """Watches from when it is made until it is closed."""

    def __init__(self, tree: Path) -> None:
        library = ctypes.CDLL(None)
        self._tree, self._descriptor = tree, library.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        self._folders: dict[int, Path] = {}
        self._links: set[Path] = set()
        for folder, folders, files in os.walk(tree):
            folders[:] = [name for name in folders if name != ".git"]
            watch = library.inotify_add_watch(self._descriptor, os.fsencode(folder), _OPENED)
            self._folders[watch] = Path(folder)
            self._links.update(filter(Path.is_symlink, (Path(folder, name) for name in folders + files)))

    def contents(self) -> Contents | None:
        """Of the files that were opened, and of every link. None where some may have been missed."""
        events = list(self._events())
        if -1 in self._folders or any(what & _OVERFLOW for _, what, _ in events):
            return None
        opened = {
            self._folders[watch] / name for watch, what, name in events if name and not what & _IS_FOLDER
        }
        return {(str(path.relative_to(self._tree)), _content(path)) for path in opened | self._links}

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)

    def _events(self) -> Iterator[tuple[int, int, str]]:
        with suppress(OSError):  # there are no more
            while data := os.read(self._descriptor, 1 << 16):
                while data:
                    watch, what, _, length = _EVENT.unpack_from(data)
                    name, data = data[_EVENT.size : _EVENT.size + length], data[_EVENT.size + length :]
                    yield watch, what, os.fsdecode(name.rstrip(b"\0"))


def _content(path: Path) -> str:
    if path.is_symlink():
        return str(path.readlink())
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

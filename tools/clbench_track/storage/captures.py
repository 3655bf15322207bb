"""A folder of captures. No file in it is ever replaced, and equal contents are kept once."""

import filecmp
import hashlib
import shutil
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.output import require_writable, write_atomically


class CaptureFolder:
    def __init__(self, path: Path) -> None:
        """It refuses a folder that holds other things, which its .gitignore would hide."""
        self.path = path
        require_writable(path)
        ignore = path / ".gitignore"
        if not any(path.iterdir()):
            write_atomically(ignore, "*\n")
        elif not ignore.is_file() or b"*" not in ignore.read_bytes().split():
            raise TrackError(
                f"{path} is neither empty nor an earlier capture with its .gitignore; name a new folder"
            )

    def add_program(self, files: Mapping[str, bytes]) -> str:
        """The path of the first file, from this folder."""

        def holds_them(folder: Path) -> bool:
            return all(_holds(folder / name, content) for name, content in files.items())

        folder = self._place("program", "", holds_them)
        if not folder.exists():
            for name, content in files.items():
                write_atomically(folder / name, content)
        return f"{folder.name}/{next(iter(files))}"

    def add_data(self, source: Path) -> str:
        with source.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:12]
        path = self._place(f"data/{digest}", ".raw", lambda other: filecmp.cmp(source, other, shallow=False))
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            try:
                path.hardlink_to(source)
            except OSError:
                shutil.copyfile(source, path)
        return f"data/{path.name}"

    def add_text(self, stem: str, ending: str, text: str) -> Path:
        path = self._place(stem, ending, lambda other: _holds(other, text.encode()))
        if not path.exists():
            write_atomically(path, text)
        return path

    def _place(self, stem: str, ending: str, is_same: Callable[[Path], bool]) -> Path:
        paths = (self.path / f"{stem}{f'-{number}' if number > 1 else ''}{ending}" for number in count(1))
        return next(path for path in paths if not path.exists() or is_same(path))


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content

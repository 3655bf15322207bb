"""Runs a revision in its own copy of the repository, so that an edit to any file reaches only its side.

A path in a flag then means the copy's file. What git does not hold has no revisions, and the user's is lent.
"""

import os
import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.git import git
from clbench_track.base.output import tell

_INCLUDE = re.compile(r"""(?<![^\s=])(-I\s*)(?:"([^"]+)"|(\S+))""")
_OUTPUTS = ("--trace", "--dump-binaries")


@dataclass(frozen=True)
class Workplace:
    title: str
    top: Path  # of the user's repository
    tree: Path  # of the copy
    place: Path  # where the side runs, relative to both
    loans: ExitStack  # takes back what was lent, since the copy is kept

    def folder(self) -> Path:
        (self.tree / self.place).mkdir(parents=True, exist_ok=True)
        return self.tree / self.place

    def flags(self, flags: Iterable[str], written_in: Path) -> tuple[str, ...]:
        """`written_in` is the folder that the user meant their relative paths to start from."""

        def include(match: re.Match[str]) -> str:
            path = self._path(given := match[2] or match[3], written_in)
            return match[0] if path == given else match[1] + (f'"{path}"' if " " in path else path)

        def moved(flag: str) -> str:
            name, equals, value = flag.partition("=") if flag.startswith("-") else ("", "", flag)
            if name in _OUTPUTS and value:
                return f"{name}={written_in / value}"
            return _INCLUDE.sub(include, name + equals + self._path(value, written_in))

        return tuple(map(moved, flags))

    def share(self, path: Path) -> None:
        """Lends all of a file or folder that the copy lacks."""
        if not path.exists():
            raise TrackError(f"{path} does not exist, and the configuration lists it in `shared`")
        if not (inside := self._inside(path)):
            raise TrackError(f"{path} is outside the repository, so `shared` cannot list it")
        if not os.path.lexists(own := self.tree / inside):
            self._lend(inside)
        elif path.is_dir() and own.is_dir() and not own.is_symlink():
            for child in filter(Path.exists, path.iterdir()):
                self.share(child)

    def _path(self, text: str, written_in: Path) -> str:
        """Any word that names no file stays as it is."""
        if not text or not os.path.lexists(path := written_in / text):
            return text
        if not (inside := self._inside(path)):
            return str(path)
        if not os.path.lexists(self.tree / inside) and not git(self.top, "ls-files", f":(literal){inside}"):
            tell(f"Git does not hold {inside}, so {self.title} reads yours.")
            self._lend(inside)
        relative = os.path.relpath(inside, self.place)
        return text if os.path.normpath(text) == relative else relative

    def _inside(self, path: Path) -> Path | None:
        """Its place in the repository, which may itself be behind a link, and may hold links to elsewhere."""
        for spelling in (Path(os.path.normpath(path)), path.resolve()):
            if spelling.is_relative_to(self.top):
                return spelling.relative_to(self.top)
        return None

    def _lend(self, inside: Path) -> None:
        link = self.tree / inside
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(self.top / inside)
        self.loans.callback(link.unlink, missing_ok=True)

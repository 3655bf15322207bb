"""Where results wait, in git's own folder, until a push has succeeded.

A recording appends each finished process to a journal, which it keeps locked. Once that lock is free, the
recording has ended or was killed, and whoever looks next packs the journal into files for the branch.
"""

import fcntl
import json
import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from clbench_track.base.decode import load_json, read_bytes
from clbench_track.base.errors import FormatError, blaming
from clbench_track.base.output import write_atomically
from clbench_track.results.document import Document
from clbench_track.results.read.bundle import SUFFIX
from clbench_track.storage.store.layout import MOST_BYTES, bundles_of

_JOURNAL = ".recording"
_ADVICE = "; move this file away to go on without it"


@dataclass(frozen=True)
class Outbox:
    folder: Path

    @contextmanager
    def journal(self) -> Iterator[Callable[[Document], None]]:
        """Gives a function that puts one process on disk."""
        path = self.folder / f"{secrets.token_hex(8)}{_JOURNAL}"

        def append(document: Document) -> None:
            with blaming(path, _ADVICE), path.open("a", encoding="utf-8") as file:
                print(json.dumps([document.context, document.entries]), file=file, flush=True)
                os.fsync(file.fileno())

        with path.open("xb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                yield append
            finally:
                if not path.stat().st_size:
                    path.unlink()

    def hold(self, files: Mapping[str, bytes]) -> None:
        """Takes files by their paths on the branch."""
        for name, data in files.items():
            write_atomically(self._path(name), data)

    def waiting(self) -> dict[str, bytes]:
        # Another command in this clone may pack or push any of these files meanwhile.
        for path in self.folder.glob(f"*{_JOURNAL}"):
            with blaming(path, _ADVICE), suppress(FileNotFoundError, BlockingIOError):
                self._pack(path)
        files = {}
        for path in sorted(self.folder.glob(f"*{SUFFIX}")):
            with blaming(path, _ADVICE), suppress(FileNotFoundError):
                files[unquote(path.name)] = read_bytes(path, MOST_BYTES)
        return files

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            self._path(name).unlink(missing_ok=True)

    def _pack(self, journal: Path) -> None:
        with journal.open("r+b") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A kill may have cut the last line short. An empty journal may be about to be locked.
            if lines := read_bytes(journal).split(b"\n")[:-1]:
                self.hold(bundles_of((journal, _document(line)) for line in lines))
                journal.unlink()

    def _path(self, name: str) -> Path:
        return self.folder / quote(name, safe="")


def _document(line: bytes) -> Document:
    match load_json(line):
        case [dict(context), list(entries)] if all(isinstance(entry, dict) for entry in entries):
            return Document(context, entries)
    raise FormatError("not the journal of a recording")

"""Where a recording goes: a folder, a store's outbox, or both."""

from contextlib import ExitStack
from pathlib import Path
from typing import Self

from clbench_track.base.output import require_writable, tell, write_output
from clbench_track.results.document import Document
from clbench_track.storage.folders import folder_for, save
from clbench_track.storage.store.branch import Store


class Destination:
    """It is checked on entering the `with` block, and has each process on disk once `save` returns."""

    def __init__(self, root: Path | None, store: Store | None) -> None:
        self._root, self._store = root, store
        self._folders: dict[Path, None] = {}
        self._journal = ExitStack()
        self._is_waiting = False

    def __enter__(self) -> Self:
        if self._root:
            require_writable(self._root)
        if self._store:
            self._store.check()
            self._append = self._journal.enter_context(self._store.outbox.journal())
        return self

    def save(self, document: Document) -> None:
        if self._store:
            self._append(document)
            self._is_waiting = True
        if self._root:
            self._folders[save(document, folder_for(self._root, document.context)).parent] = None

    def __exit__(self, fault: type[BaseException] | None, *_: object) -> None:
        self._journal.close()
        if fault and self._store and self._is_waiting:
            tell(f"The finished processes wait to be pushed by the command `store {self._store.branch}`.")
        if self._folders:
            write_output("".join(f"{folder}\n" for folder in self._folders))

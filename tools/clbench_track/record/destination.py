"""Where a recording goes: a folder, a store, or both."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from clbench_track.output import tell, write_output
from clbench_track.read.document import Document
from clbench_track.record.store import folder_for, require_writable, save
from clbench_track.store.branch import Store
from clbench_track.store.layout import bundles_of


@dataclass
class Destination:
    """A folder gets each process as it ends. A store gets them together, on leaving the `with` block."""

    root: Path | None
    store: Store | None
    documents: list[Document] = field(default_factory=list)
    folders: dict[Path, None] = field(default_factory=dict)

    def check(self) -> None:
        if self.store:
            self.store.check()
        if self.root:
            require_writable(self.root)

    def save(self, document: Document) -> None:
        self.documents.append(document)
        if self.root:
            self.folders[save(document, folder_for(self.root, document.context)).parent] = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, fault: type[BaseException] | None, *_: object) -> None:
        if self.store and self.documents:
            self.store.hold(bundles_of((Path("the result"), document) for document in self.documents))
            if fault:
                tell(f"The finished processes wait to be pushed by the command `store {self.store.branch}`.")
        if self.folders:
            write_output("".join(f"{folder}\n" for folder in self.folders))
        if self.store and not fault:
            write_output("".join(f"{self.store.branch}:{name}\n" for name in self.store.push()))

"""Moves results between a store and ordinary files."""

from collections.abc import Sequence
from pathlib import Path

from clbench_track.base.output import require_writable, tell, write_atomically
from clbench_track.base.units import count
from clbench_track.results.document import Document
from clbench_track.results.read.bundle import SUFFIX
from clbench_track.results.read.files import ResultFile, to_result
from clbench_track.results.scrub import scrub
from clbench_track.results.writer import result_text
from clbench_track.storage.sources import Reader
from clbench_track.storage.store.branch import Store
from clbench_track.storage.store.layout import bundles_of


def add_files(store: Store, paths: Sequence[Path], skip_damaged: bool) -> None:
    """They wait in the outbox for the next push."""
    store.outbox.hold(bundles_of(Reader(skip_damaged=skip_damaged).gather(paths, _checked_documents)))


def export(store: Store, folder: Path, skip_damaged: bool) -> None:
    def write(file: ResultFile) -> list[Path]:
        stem = folder / str(file.path).removeprefix(f"{store.branch}:").removesuffix(SUFFIX)
        numbered = {Path(f"{stem}-{n}.json"): each for n, each in enumerate(file.documents().values(), 1)}
        for path, document in numbered.items():
            write_atomically(path, result_text(scrub(document, ())))
        return list(numbered)

    require_writable(folder)
    written = list(Reader(store, skip_damaged).gather((), write))
    tell(f"Wrote {count(len(written), 'file')} in {folder}")


def _checked_documents(file: ResultFile) -> list[tuple[Path, Document]]:
    documents = file.documents().items()
    for path, document in documents:
        to_result(document, path)
    return [(path, scrub(document, ())) for path, document in documents]

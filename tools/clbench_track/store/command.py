"""`store BRANCH`."""

import argparse
from pathlib import Path

from clbench_track.errors import Exit
from clbench_track.output import tell, write_atomically, write_output
from clbench_track.read.bundle import SUFFIX
from clbench_track.read.document import Document
from clbench_track.read.files import ResultFile, to_run
from clbench_track.record.store import as_text, require_writable
from clbench_track.runner.scrub import scrub
from clbench_track.sources import Reader, add_skip_argument
from clbench_track.store.branch import Store, add_remote_argument, open_store
from clbench_track.store.layout import bundles_of
from clbench_track.units import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With neither --add nor --export, it pushes the results that wait in this clone."
    parser.add_argument("store", metavar="BRANCH", help="the git branch that holds the results")
    job = parser.add_mutually_exclusive_group()
    job.add_argument(
        "--add",
        metavar="PATH",
        type=Path,
        action="append",
        default=[],
        help="commit and push a result file, or a folder of them; may be repeated",
    )
    job.add_argument(
        "--export", metavar="DIR", type=Path, help="write each process there as Google Benchmark's JSON"
    )
    add_remote_argument(parser)
    add_skip_argument(parser)


def run(args: argparse.Namespace) -> int:
    store = open_store(args.store, args.remote)
    if args.export:
        _export(store, args.export, args.skip_damaged)
        return Exit.OK
    store.check()
    if args.add:
        documents = Reader(skip_damaged=args.skip_damaged).gather(args.add, _checked_documents)
        store.outbox.hold(bundles_of(documents))
    if delivery := store.push():
        write_output("".join(f"{store.branch}:{path}\n" for path in delivery.paths))
    else:
        tell("No results are waiting to be pushed.")
    return Exit.OK


def _checked_documents(file: ResultFile) -> list[tuple[Path, Document]]:
    documents = file.documents().items()
    for path, document in documents:
        to_run(path, document)
    return [(path, scrub(document, ())) for path, document in documents]


def _export(store: Store, folder: Path, skip_damaged: bool) -> None:
    def write(file: ResultFile) -> list[Path]:
        stem = folder / str(file.path).removeprefix(f"{store.branch}:").removesuffix(SUFFIX)
        numbered = {Path(f"{stem}-{n}.json"): each for n, each in enumerate(file.documents().values(), 1)}
        for path, document in numbered.items():
            write_atomically(path, as_text(scrub(document, ())))
        return list(numbered)

    require_writable(folder)
    written = list(Reader(store, skip_damaged).gather((), write))
    tell(f"Wrote {count(len(written), 'file')} in {folder}")

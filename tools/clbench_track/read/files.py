"""Finds result files and chooses the parser for each."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from clbench_track.errors import TrackError
from clbench_track.model import FORMAT, Run
from clbench_track.read.csv_format import find_csv, parse_csv
from clbench_track.read.decode import read_text
from clbench_track.read.document import Document, FormatError, NotResultsError
from clbench_track.read.json_format import find_json, parse_json
from clbench_track.read.rows import fold_rows
from clbench_track.upgrade import upgrade_context

_SUFFIXES = (".json", ".json.gz", ".csv", ".csv.gz")
# What a checkout holds in place of a large file that was not fetched.
_POINTERS = {
    r"version https://git-lfs\.": "this is a Git LFS pointer, and not the file; run `git lfs pull`",
    r"\S*/annex/objects/": "this is a git-annex pointer, and not the file; run `git annex get`",
}


def read_runs(path: Path, clock: str = "real_time") -> list[Run]:
    """The run in a file, or every run below a folder, in order of path.

    In a folder, hidden files and sound files of other kinds are passed over. A damaged one is an error.
    """
    if not path.is_dir():
        return [read_file(path, clock)]
    runs = []
    for file in sorted(_walk(path)):
        with _blaming(file), suppress(NotResultsError):
            runs.append(to_run(file, _parse(file), clock))
    if not runs:
        raise TrackError(f"{path}: this folder holds no result files (.json or .csv, or either in .gz)")
    return runs


def read_file(path: Path, clock: str = "real_time") -> Run:
    return to_run(path, read_document(path), clock)


def read_document(path: Path) -> Document:
    """A file's context and entries as they were written, for those who rewrite it."""
    with _blaming(path):
        return _parse(path)


def to_run(path: Path, document: Document, clock: str = "real_time") -> Run:
    stated = {
        k: v if isinstance(v, str) else json.dumps(v) for k, v in document.context.items() if v is not None
    }
    if (version := stated.get("clbench_format", str(FORMAT))) != str(FORMAT):
        raise TrackError(
            f"{path}: clbench_format is {version!r:.40}, and this clbench-track reads format {FORMAT};"
            " install a newer one"
        )
    context = upgrade_context(stated)
    with _blaming(path):
        return Run(path, context, fold_rows(document, context, clock))


def _parse(path: Path) -> Document:
    text = read_text(path)
    if (start := find_json(text)) is not None:
        return parse_json(text, start)
    if header := find_csv(text):
        return parse_csv(text, header)
    for pointer, advice in _POINTERS.items():
        if re.match(pointer, text):
            raise FormatError(advice)
    if not text.strip():
        raise FormatError("the file is empty", 1)
    other_table = path.name.lower().removesuffix(".gz").endswith(".csv") and "\n" in text and "," in text
    raise (NotResultsError if other_table else FormatError)(
        "not Google Benchmark's JSON or CSV; write results with --benchmark_out=FILE", 1
    )


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise TrackError(f"{error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, n) for n in files if n.lower().endswith(_SUFFIXES) and not n.startswith("."))


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise TrackError(f"{path}: {error}") from None
    except OSError as error:
        raise TrackError(f"{path}: {error.strerror}") from None

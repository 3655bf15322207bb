"""Finds result files and chooses the parser for each."""

import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import count
from pathlib import Path, PurePath

from clbench_track.base.decode import read_bytes, to_text
from clbench_track.base.errors import FormatError, TrackError, blaming
from clbench_track.base.output import tell
from clbench_track.results.document import Document, NotResultsError, OtherToolError
from clbench_track.results.model import FORMAT, Result, model_of
from clbench_track.results.read import bundle
from clbench_track.results.read.csv_format import find_csv, parse_csv
from clbench_track.results.read.foreign import foreign_context
from clbench_track.results.read.json_format import find_json, parse_json
from clbench_track.results.read.migrations import migrate_context, without_arguments
from clbench_track.results.read.other_tools import other_tool
from clbench_track.results.read.rows import fold_rows

NO_RESULTS = "this folder holds no result files (.json or .csv, or either in .gz)"

_SUFFIXES = (".json", ".json.gz", ".csv", ".csv.gz", bundle.SUFFIX)
_OTHERS_NAMES = ("data.js",)  # github-action-benchmark's history, which is refused by name
# What a checkout holds in place of a large file that was not fetched.
_POINTERS = {
    r"version https://git-lfs\.": "this is a Git LFS pointer, and not the file; run `git lfs pull`",
    r"\S*/annex/objects/": "this is a git-annex pointer, and not the file; run `git annex get`",
}


def read_results(path: Path, clock: str = "real_time") -> list[Result]:
    """The results in a file, or every result below a folder, in order of path. A damaged file is an error."""
    results = [result for file in files_at(path) for result in file.results(clock)]
    if not results:
        raise TrackError(f"{path}: {NO_RESULTS}")
    return results


@dataclass(frozen=True)
class ResultFile:
    path: Path
    load: Callable[[], bytes]
    found: bool  # by a search, and so passed over if it is a sound file of another kind

    def documents(self) -> dict[Path, Document]:
        """One for each process. Those of a bundle are called FILE#1, FILE#2 and so on."""
        with blaming(self.path):
            try:
                if self.path.name.endswith(bundle.SUFFIX):
                    found = dict(zip(self._parts(), bundle.unpack(self.load()), strict=False))
                else:
                    found = {self.path: _parse(self.path, self.load())}
            except NotResultsError as error:
                if not self.found:
                    raise
                if isinstance(error, OtherToolError):
                    tell(f"Passed over {self.path}: {error}")
                return {}
        return {path: replace(own, context=without_arguments(own.context)) for path, own in found.items()}

    def results(self, clock: str = "real_time") -> list[Result]:
        return [to_result(document, path, clock) for path, document in self.documents().items()]

    def lazy_results(self) -> list[Result]:
        """The same, for those who read thousands. A bundle is unpacked only when its index falls short."""
        if not self.path.name.endswith(bundle.SUFFIX):
            return self.results()
        with blaming(self.path):
            index = bundle.read_index(self.load(), lambda number: _unpacked(self)[number].rows)
        return [
            replace(to_result(Document(context, []), path), rows=rows)
            for path, (context, rows) in zip(self._parts(), index, strict=False)
        ]

    def _parts(self) -> Iterator[Path]:
        return (Path(f"{self.path}#{number}") for number in count(1))


_unpacked = lru_cache(maxsize=32)(ResultFile.results)


def files_at(path: Path) -> list[ResultFile]:
    """The file itself, or those below a folder that may hold results."""
    found = path.is_dir()
    paths = sorted(_walk(path)) if found else [path]
    return [ResultFile(file, partial(read_bytes, file), found) for file in paths]


def may_hold_results(relative: PurePath) -> bool:
    hidden = any(part.startswith(".") for part in relative.parts)
    return (relative.name.lower().endswith(_SUFFIXES) or relative.name in _OTHERS_NAMES) and not hidden


def read_file(path: Path, clock: str = "real_time") -> Result:
    return to_result(read_document(path), path, clock)


def read_document(path: Path) -> Document:
    """A file's context and entries as they were written, for those who rewrite it."""
    with blaming(path):
        return _parse(path, read_bytes(path))


def to_result(document: Document, path: Path = Path("the result"), clock: str = "real_time") -> Result:
    stated = {
        k: v if isinstance(v, str) else json.dumps(v) for k, v in document.context.items() if v is not None
    }
    if (version := stated.get("clbench_format", str(FORMAT))) != str(FORMAT):
        raise TrackError(
            f"{path}: clbench_format is {version!r:.40}, and this clbench-track reads format {FORMAT};"
            " install a newer one"
        )
    context = migrate_context(stated) if "clbench_format" in stated else foreign_context(stated)
    context["model"] = model_of(context.get("model") or context.get("device", ""))
    with blaming(path):
        return Result(path, context, fold_rows(document, stated, clock))


def _parse(path: Path, data: bytes) -> Document:
    text = to_text(data)
    if (tool := other_tool(text)) and not find_csv(text):
        raise OtherToolError(f"these are results from {tool}; only those of Google Benchmark can be read")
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
    raise (NotResultsError if other_table or path.name in _OTHERS_NAMES else FormatError)(
        "not Google Benchmark's JSON or CSV; write results with --benchmark_out=FILE", 1
    )


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise TrackError(f"{error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, n) for n in files if may_hold_results(PurePath(n)))

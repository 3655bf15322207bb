"""Which files a store keeps results in: DEVICE/YEAR-MONTH/COMMIT-HASH.jsonl.xz."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from clbench_track.base.names import slug
from clbench_track.results.document import Document
from clbench_track.results.experiment import Aspect, Identity, identity
from clbench_track.results.model import Result
from clbench_track.results.read import bundle
from clbench_track.results.read.files import to_result
from clbench_track.storage.folders import names_for

MOST_BYTES = 64 << 20  # of one file. The default suite takes under a thousandth of that


def bundles_of(files: Iterable[tuple[Path, Document]]) -> dict[str, bytes]:
    """A bundle for each folder that `record` would fill. The same results always give the same files."""
    recordings: dict[Identity, list[tuple[Document, Result]]] = defaultdict(list)
    for path, document in files:
        result = to_result(document, path)
        recordings[identity(result, Aspect.FOLDER)].append((document, result))
    bundles = {}
    for processes in recordings.values():
        processes.sort(key=lambda pair: (pair[1].context.get("date", ""), str(pair[0].context)))
        documents, results = zip(*processes, strict=True)
        data = bundle.pack(documents, results)
        bundles[f"{_stem(results[0])}-{hashlib.sha256(data).hexdigest()[:10]}{bundle.SUFFIX}"] = data
    return bundles


def _stem(result: Result) -> str:
    device, code = names_for(result.context)
    if result.is_vendor:  # a report joins these to the device that they are filed with
        folder = result.path.resolve().parent
        return f"{(folder.name == 'vendor' and slug(folder.parent.name)) or device}/vendor/{code}"
    # Git writes a folder's whole listing anew for each file that it gains, so folders stay small.
    return f"{device}/{f'{result.date:%Y-%m}' if result.date else 'undated'}/{code}"

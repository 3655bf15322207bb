"""Which files a store keeps results in: DEVICE/YEAR-MONTH/COMMIT-HASH.jsonl.xz."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from clbench_track.experiment import Aspect, Identity, identity
from clbench_track.model import Run
from clbench_track.read import bundle, to_run
from clbench_track.read.document import Document
from clbench_track.record.store import names_for, slug

MOST_BYTES = 64 << 20  # of one file. The default suite takes under a thousandth of that


def bundles_of(results: Iterable[tuple[Path, Document]]) -> dict[str, bytes]:
    """A bundle for each folder that `record` would fill. The same results always give the same files."""
    recordings: dict[Identity, list[tuple[Document, Run]]] = defaultdict(list)
    for path, document in results:
        run = to_run(path, document)
        recordings[identity(run, Aspect.FOLDER)].append((document, run))
    files = {}
    for processes in recordings.values():
        processes.sort(key=lambda pair: (pair[1].context.get("date", ""), str(pair[0].context)))
        documents, runs = zip(*processes, strict=True)
        data = bundle.pack(documents, runs)
        files[f"{_stem(runs[0])}-{hashlib.sha256(data).hexdigest()[:10]}{bundle.SUFFIX}"] = data
    return files


def _stem(run: Run) -> str:
    device, code = names_for(run.context)
    if run.is_vendor:  # a report joins these to the device that they are filed with
        folder = run.path.resolve().parent
        return f"{(folder.name == 'vendor' and slug(folder.parent.name)) or device}/vendor/{code}"
    # Git writes a folder's whole listing anew for each file that it gains, so folders stay small.
    return f"{device}/{f'{run.date:%Y-%m}' if run.date else 'undated'}/{code}"

"""Where a result is filed. Results share a folder only if they measure the same code in the same way."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from clbench_track.base.errors import TrackError
from clbench_track.base.names import slug
from clbench_track.base.output import write_atomically
from clbench_track.results.document import Document
from clbench_track.results.experiment import Aspect, Identity, identity
from clbench_track.results.read.files import read_document, to_result
from clbench_track.results.writer import result_text


def folder_for(root: Path, context: Mapping[str, Any]) -> Path:
    """root/<device>/<commit>, with the label, and with a hash where something else already has that name."""
    own = _identity(context)
    digest = hashlib.sha256(json.dumps(own).encode()).hexdigest()[:6]
    device, name = names_for(context)
    suffixes = ("" if n == 0 else f"-{digest}" if n == 1 else f"-{digest}-{n}" for n in count())
    return next(folder for suffix in suffixes if _accepts(folder := root / device / f"{name}{suffix}", own))


def names_for(context: Mapping[str, Any]) -> tuple[str, str]:
    """The device, and the commit with any label, as they stand in paths."""
    code = slug(context.get("commit", ""), 80) or "unknown", slug(context.get("label", ""))
    return slug(context.get("device", "")) or "unnamed-device", "-".join(filter(None, code))


def save(document: Document, folder: Path) -> Path:
    """The name is unique without coordination, so results from several machines or branches merge cleanly."""
    path = folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}.json"
    write_atomically(path, result_text(document))
    return path


def _identity(context: Mapping[str, Any]) -> Identity:
    return identity(to_result(Document(dict(context), [])), Aspect.FOLDER)


def _accepts(folder: Path, own: Identity) -> bool:
    if not folder.is_dir():
        return not folder.exists()
    try:
        files = (file for file in folder.rglob("*") if file.name.endswith((".json", ".json.gz")))
        return all(_identity(read_document(file).context) == own for file in files)
    except TrackError:
        return False

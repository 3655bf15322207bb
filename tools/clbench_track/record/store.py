"""Where a run is filed. Runs share a folder only if they measure the same code in the same way."""

import hashlib
import json
import re
import secrets
import tempfile
import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from clbench_track.errors import TrackError
from clbench_track.experiment import Aspect, Identity, identity
from clbench_track.output import write_atomically
from clbench_track.read import read_document, to_run
from clbench_track.read.document import Document

_LONGEST_SLUG = 64
_LEAST_ROOM = 256 << 10  # bytes. A full disk still takes an empty file


def require_writable(folder: Path) -> None:
    """Fails before the benchmarks run instead of after."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(_LEAST_ROOM))
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise TrackError(f"cannot write to {folder}: {cause}") from None


def require_writable_file(path: Path) -> None:
    if path.is_dir():
        raise TrackError(f"cannot write {path}: it is a folder")
    if not path.exists():
        require_writable(path.parent)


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
    write_atomically(path, as_text(document))
    return path


def as_text(document: Document) -> str:
    return (
        json.dumps({"context": document.context, "benchmarks": document.entries}, indent=2, allow_nan=False)
        + "\n"
    )


def slug(text: object, length: int = _LONGEST_SLUG) -> str:
    plain = unicodedata.normalize("NFKD", str(text)).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain.lower())[:length].strip("-")


def _identity(context: Mapping[str, Any]) -> Identity:
    return identity(to_run(Path("the result"), Document(dict(context), [], lambda _: 1)), Aspect.FOLDER)


def _accepts(folder: Path, own: Identity) -> bool:
    if not folder.is_dir():
        return not folder.exists()
    try:
        files = (file for file in folder.rglob("*") if file.name.endswith((".json", ".json.gz")))
        return all(_identity(read_document(file).context) == own for file in files)
    except TrackError:
        return False

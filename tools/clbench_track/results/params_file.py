"""The file for clbench's --params: tuned values by model of device, and then by row."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clbench_track.base.decode import load_json, read_text
from clbench_track.base.errors import FormatError, TrackError
from clbench_track.base.output import write_atomically

TunedRow = dict[str, Any]

_FORMAT = 1


def read_models(path: Path) -> dict[str, dict[str, TunedRow]]:
    """Refuses a file that is not ours, since it is about to be replaced."""
    try:
        if not path.exists() or not (text := read_text(path)).strip():
            return {}
        document = load_json(text)
    except FormatError as error:
        raise TrackError(f"{path} cannot be read ({error}); mend it, or give -o another name") from None
    if not isinstance(document, dict) or "clbench_params" not in document:
        raise TrackError(f"{path} is not a file of tuned values; give -o another name")
    if document["clbench_params"] != _FORMAT:
        raise TrackError(
            f"{path} has format {document['clbench_params']}, and this version knows only {_FORMAT}"
        )
    try:
        models: dict[str, dict[str, TunedRow]] = document["models"]
        entries = [entry for rows in models.values() for entry in rows.values()]
        if all(type(v) is int for entry in entries for own in entry["values"].values() for v in own.values()):
            return models
    except (LookupError, TypeError, AttributeError):
        pass
    raise TrackError(
        f'{path} is damaged: each row of each model needs "values", as whole numbers by file and name'
    )


def update(path: Path, model: str, changes: Mapping[str, TunedRow | None]) -> bool:
    """Sets or removes these rows, and keeps all others. Says whether that changed anything."""
    models = read_models(path)
    before = models.pop(model, {})
    rows = {name: entry for name, entry in {**before, **changes}.items() if entry}
    if rows == before:
        return False
    models |= {model: rows} if rows else {}
    document = {"clbench_params": _FORMAT, "models": dict(sorted(models.items()))}
    write_atomically(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")
    return True

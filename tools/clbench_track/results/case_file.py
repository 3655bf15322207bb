"""The text of a case file, which clbench reads with --cases."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

ENDING = ".case.toml"


def case_text(keys: Mapping[str, object]) -> str:
    """A key whose value is None is left out."""
    return "".join(f"{line}\n" for line in _pairs(keys))


def holds_cases(path: Path) -> bool:
    return any(path.rglob(f"*{ENDING}")) if path.is_dir() else path.suffix == ".toml" and path.exists()


def _pairs(keys: Mapping[str, object]) -> list[str]:
    return [
        f"{key if re.fullmatch(r'[A-Za-z0-9_]+', key) else _toml(key)} = {_toml(value)}"
        for key, value in keys.items()
        if value is not None
    ]


def _toml(value: object) -> str:
    match value:
        case Mapping():
            return f"{{ {', '.join(_pairs(value))} }}"
        case [Mapping(), *_]:
            return "[\n" + "".join(f"  {_toml(item)},\n" for item in value) + "]"
        case [*items]:
            return f"[{', '.join(map(_toml, items))}]"
        case float():
            return repr(float(value))
        case int() if value >= 1 << 63:  # past TOML's integers, so it becomes a formula
            return f'"{value}"'
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")

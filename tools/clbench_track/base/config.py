"""The TOML file that describes a project and its gate."""

import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clbench_track.base.decode import MAX_DEPTH, TOO_DEEP, is_too_deep, read_bytes, to_text
from clbench_track.base.errors import FormatError, TrackError, blaming
from clbench_track.base.names import parse_pattern
from clbench_track.base.renames import Renames

FILE_NAME = "clbench-track.toml"
MOST_BYTES = 1 << 20
# The parser's time grows with the square of a dotted key's length.
_DEEP_KEY = re.compile(rf"""(?:\.\s*+(?:[\w-]++|"(?:[^"\\]|\\.)*"|'[^']*+')\s*+){{{MAX_DEPTH}}}""")
_KEYS = (
    "build",
    "executable",
    "command",
    "check",
    "preload",
    "shared",
    "threshold",
    "thresholds",
    "ignore",
    "devices",
    "device_keys",
    "commit_key",
    "renames",
    "counters",
)


@dataclass(frozen=True)
class CounterGate:
    name: str
    higher_is_better: bool
    threshold: float | None = None  # None for that of the benchmark's time


@dataclass(frozen=True)
class Config:
    """Thresholds are fractions here, and percentages in the file."""

    path: Path | None = None
    build: str = ""
    executable: str = ""
    only_cases: bool = False  # the executable is clbench, the same for every revision, and runs case files
    shell_lines: Mapping[str, str] = field(default_factory=dict)  # `command`: an application's, by name
    check: str = ""  # judges the application's output
    preload: bool = False
    shared: tuple[str, ...] = ()  # paths that git does not hold, and that both sides of `ab` read
    threshold: float | None = None
    thresholds: tuple[tuple[re.Pattern[str], float], ...] = ()
    ignore: tuple[re.Pattern[str], ...] = ()
    devices: Mapping[str, str] = field(default_factory=dict)  # the model of each name
    device_keys: tuple[str, ...] = ()  # the context keys that name the device
    commit_key: str = ""  # the one that holds the commit
    renames: Renames = field(default_factory=Renames)
    counters: tuple[CounterGate, ...] = ()

    @property
    def shell_text(self) -> str:
        """Empty for a suite."""
        return "\n".join(self.shell_lines.values())

    @property
    def folder(self) -> Path:
        """Where `build` and `command` run, and what paths are relative to."""
        return self.path.resolve().parent if self.path else Path.cwd()


def find_config(given: Path | None) -> Config:
    """The given file, else the nearest one from the current folder up, else an empty configuration."""
    here = Path.cwd()
    nearby = (folder / FILE_NAME for folder in (here, *here.parents))
    return load_config(given or next((path for path in nearby if path.is_file()), None))


def load_config(path: Path | None) -> Config:
    if path is None:
        return Config()
    with blaming(path):
        return parse_config(path, read_bytes(path, MOST_BYTES))


def parse_config(path: Path, data: bytes) -> Config:
    try:
        text = to_text(data)
        if _DEEP_KEY.search(text) or is_too_deep(table := tomllib.loads(text)):
            raise RecursionError
        return _interpret(path, table)
    except RecursionError:
        raise TrackError(f"{path}: {TOO_DEEP}") from None
    except (ValueError, FormatError) as error:
        raise TrackError(f"{path}: {error}") from None


def parse_percent(value: object) -> float:
    """A threshold in percent, as a fraction."""
    try:
        percent = float(str(value).removesuffix("%"))
    except ValueError:
        percent = math.nan
    if not 0 <= percent < math.inf:
        raise ValueError(f"a threshold is a percentage of 0 or more, such as 2.5, not {value!r}")
    return percent / 100


def _interpret(path: Path, table: dict[str, Any]) -> Config:
    if unknown := sorted(table.keys() - set(_KEYS)):
        raise ValueError(f"unknown key {unknown[0]!r}; the keys are {', '.join(_KEYS)}")

    def get(key: str, kind: type, description: str) -> Any:
        value = table.get(key, kind())
        if not isinstance(value, kind):
            raise ValueError(f"{key} must be {description}")
        return value

    if table.get("executable") and table.get("command"):
        raise ValueError("set executable for a benchmark program or command for an application, not both")
    if table.get("check") and not table.get("command"):
        raise ValueError("check judges the output of an application, so it needs command")
    shared = _names("shared", table.get("shared", []))
    if outside := [name for name in shared if Path(name).is_absolute()]:
        raise ValueError(f"shared takes paths relative to this file, not {outside[0]!r}")
    thresholds = get("thresholds", dict, 'a table of "pattern" = percent')
    return Config(
        path,
        build=get("build", str, "a shell command in a string"),
        executable=get("executable", str, "a path in a string"),
        shell_lines=_shell_lines(table.get("command", "")),
        check=get("check", str, "a shell command in a string"),
        preload=get("preload", bool, "true or false"),
        shared=shared,
        threshold=parse_percent(table["threshold"]) if "threshold" in table else None,
        thresholds=tuple((parse_pattern(key), parse_percent(value)) for key, value in thresholds.items()),
        ignore=tuple(map(parse_pattern, get("ignore", list, "a list of patterns"))),
        devices=_models(get("devices", dict, 'a table of "model" = ["other name", …]')),
        device_keys=_names("device_keys", table.get("device_keys", [])),
        commit_key=get("commit_key", str, "the name of a key of the context"),
        renames=_renames(get("renames", dict, 'a table of "old name" = "new name"')),
        counters=tuple(_counter(*item) for item in get("counters", dict, "a table of counters").items()),
    )


def _shell_lines(value: object) -> dict[str, str]:
    """By name. Those of a list are numbered from the second on, so that adding one renames no row."""
    if not isinstance(value, dict):
        listed = value if isinstance(value, list) else [value] * (value != "")
        value = {str(number) if number > 1 else "": text for number, text in enumerate(listed, 1)}
    if not all(isinstance(text, str) and text.strip() for text in value.values()):
        raise ValueError(
            'command must be a shell command in a string, a list of them, or a table of name = "…"'
        )
    if odd := [name for name in value if not re.fullmatch(r"[\w.-]*", name)]:
        raise ValueError(f"a command's name has only letters, digits and . _ -, unlike {odd[0]!r}")
    return value


def _renames(table: dict[str, Any]) -> Renames:
    for old, new in table.items():
        if not isinstance(new, str) or not old.strip("/") or not new.strip("/"):
            raise ValueError(f'renames.{old!r} must read "old name" = "new name", with both in quotes')
    return Renames({old.rstrip("/"): new.rstrip("/") for old, new in table.items()})


def _counter(name: str, rule: object) -> CounterGate:
    keys = {"better", "threshold"}
    if not isinstance(rule, dict) or rule.keys() - keys or rule.get("better") not in ("lower", "higher"):
        raise ValueError(
            f'counters.{name!r} must be like {{ better = "lower", threshold = 10 }};'
            ' better is "lower" or "higher", and the threshold is optional'
        )
    threshold = parse_percent(rule["threshold"]) if "threshold" in rule else None
    return CounterGate(name, rule["better"] == "higher", threshold)


def _models(table: dict[str, Any]) -> dict[str, str]:
    """Lines that share a name describe one model, which takes the first name given."""
    models: dict[str, str] = {}
    for model, others in table.items():
        names = (model, *_names(f"devices.{model!r}", others))
        joined = [known for known in dict.fromkeys(models.values()) if known in map(models.get, names)]
        members = [*(name for name in models if models[name] in joined), *names]
        models |= dict.fromkeys(members, joined[0] if joined else model)
    return models


def _names(key: str, value: object) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        raise ValueError(f"{key} must be a name, or a list of names")
    return tuple(names)

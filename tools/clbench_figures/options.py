"""The reference's lists of options, from the programs' own help."""

import argparse
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.cli import COMMANDS, build_parser

_COLUMN = 28


def clbench_options(root: Path) -> str:
    program = os.environ.get("CLBENCH", root / "build/clbench")
    try:
        text = subprocess.run([program, "--help"], capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise TrackError(f"{program} gives no help; build it with tools/run --version") from None
    # Versions of CLI11 differ in how they indent and wrap.
    groups = re.findall(r"^(\w[\w ]*):\n((?: +.*\n)+)", text, re.M)
    lines = []
    for title, body in groups[1:]:  # the first holds --help and --version
        flags = (flag.split() for flag in re.split(r"^ {2,12}(?=--)", body, flags=re.M)[1:])
        lines += [f"{title}:", *(_line(flag, " ".join(words)) for flag, *words in flags)]
    return _block(lines)


def track_options() -> str:
    """An option is explained once, under the first command that has it."""
    lines: list[str] = []
    seen: set[tuple[str, str]] = set()
    for command, summary in COMMANDS.items():
        own = [
            (_spelling(action), (action.help or "").replace("%(default)s", str(action.default)))
            for action in _actions(command)
        ]
        shared = [flag.partition("=")[0].split()[-1] for flag, text in own if (flag, text) in seen]
        lines += [f"{command}: {summary}", *(_line(*option) for option in own if option not in seen)]
        lines += [f"  and, as above: {' '.join(shared)}"] * bool(shared) + [""]
        seen.update(own)
    return _block(lines[:-1])


def _actions(command: str) -> Iterator[argparse.Action]:
    return (action for action in build_parser(command)[1]._actions if action.dest not in ("help", "version"))


def _spelling(action: argparse.Action) -> str:
    value = action.metavar or "|".join(map(str, action.choices or ()))
    if not action.option_strings:
        return str(value)
    flag = next(word for word in action.option_strings if word.startswith("--"))
    return "-o, " * ("-o" in action.option_strings) + flag + f"={value}" * bool(value)


def _line(flag: str, text: str) -> str:
    return f"  {flag:<{_COLUMN - 2}}  {text.replace('%%', '%')}"


def _block(lines: list[str]) -> str:
    return "\n".join(["```text", *lines, "```"])

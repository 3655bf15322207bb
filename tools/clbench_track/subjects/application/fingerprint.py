"""Tells one command line from another without keeping it, since arguments may hold secrets."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from clbench_track.base.git import try_git
from clbench_track.results.model import command_hash
from clbench_track.results.scrub import path_shortener


def fingerprint(script: str, arguments: Sequence[str], folder: Path) -> dict[str, str]:
    """The context's keys for a shell command and its arguments, which run in `folder`.

    They are the same in any checkout of the project, and for any user.
    """
    folder = folder.resolve()
    top = Path(try_git(folder, "rev-parse", "--show-toplevel") or folder)
    typed = Path(os.environ.get("PWD", top))  # the shell's name for it may pass through a link
    places = {os.environ.get("HOME", "").rstrip("/"): "@HOME"}
    places |= {str(path): "@TOP" for path in (top, typed, *typed.parents) if path.resolve() == top}

    def portable(text: str) -> str:
        for place in sorted(filter(None, places), key=len, reverse=True):
            text = re.sub(rf"{re.escape(place)}(?![\w.-])", places[place], text)
        return text

    exact = portable(str(folder)), portable(script.strip()), shlex.join(map(portable, arguments))
    shortened = path_shortener(arguments)(f"{script} {shlex.join(arguments)}")
    return {
        "command_id": command_hash("\0".join(exact)),
        "former_command_id": command_hash(shortened.strip()),  # what the migration makes of an old file
    }

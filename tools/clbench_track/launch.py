"""Starts the tools from a checkout, under a Python that has their libraries.

The first python3 on the PATH may be old, or pyenv's or conda's, which do not see the system's packages.
This module therefore keeps to syntax and imports that any Python 3 accepts.
"""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

_SYSTEM_PYTHON = "/usr/bin/python3"
_RELAUNCHED = "CLBENCH_TRACK_RELAUNCHED"
_LIBRARIES = ("numpy", "scipy", "rich", "charset_normalizer")
_PAGE_LIBRARIES = ("jinja2", "plotly")


def launch(arguments: "list[str]") -> int:
    draws_pages = arguments[:1] in (["report"], ["timeline"]) or any(a.endswith("html") for a in arguments)
    missing = [name for name in _LIBRARIES + _PAGE_LIBRARIES * draws_pages if find_spec(name) is None]
    if sys.version_info < (3, 11):  # noqa: UP036
        missing = ["Python 3.11 or later"]
    relaunched = os.environ.pop(_RELAUNCHED, None)
    if not missing:
        from clbench_track.cli import main

        return main(arguments)
    if not relaunched and Path(_SYSTEM_PYTHON).exists():
        # -E, because a PYTHONPATH or PYTHONHOME meant for the other Python would mislead this one.
        argv = [_SYSTEM_PYTHON, "-E", *sys.argv]
        os.execve(_SYSTEM_PYTHON, argv, {**os.environ, _RELAUNCHED: "1"})
    advice = "Run tools/run once to install what is missing, or `pip install ./tools`."
    print("clbench-track: needs " + ", ".join(missing) + ".", advice, file=sys.stderr)
    return 2

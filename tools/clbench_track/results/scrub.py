"""Takes the host name and local paths out of results, which are made to be committed and shared."""

import math
import os
import re
import socket
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from clbench_track.results.document import Document

_DROPPED = ("host_name", "executable")
_VERBATIM = ("name", "run_name", "family", "variant", "axes", "kernels", "device", "platform", "driver")
_MESSAGES = ("error_message", "skip_message", "warning")
# An absolute path starts a word, or follows an option such as -I.
_PATH_START = r"(?:(?<![\w.)\]>/])|(?<=-[IL]))"


def path_shortener(flags: Iterable[str]) -> Callable[[str], str]:
    """Leaves the last part of each absolute path in a text."""
    # Only the folders that we know of can be told from the words around them when they hold spaces.
    known = sorted({folder for folder in _known_folders(flags) if len(folder) > 1}, key=len, reverse=True)
    head = "|".join(map(re.escape, known))
    paths = re.compile(rf"""{_PATH_START}(?:(?:{head})(?![\w.-])|/[^\s/'"]+(?=/))(?:/+[^\s/'"]*)*""")

    def shorten(match: re.Match[str]) -> str:
        is_ours = match[0].rstrip("/") in (str(Path.cwd()), os.environ.get("HOME"))
        return "…" if is_ours else Path(match[0]).name

    return partial(paths.sub, shorten)


def scrub(document: Document, flags: Iterable[str]) -> Document:
    """Also drops NaN and infinity, which strict JSON lacks."""
    shorten = path_shortener(flags)
    hosts = {socket.gethostname(), str(document.context.get("host_name", ""))} - {""}
    host = re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, sorted(hosts)))})(?![\w-])")

    def clean(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {k: v if k in _VERBATIM else clean(v, k) for k, v in value.items() if _is_finite(v)}
        if isinstance(value, list):
            return [clean(item) for item in value if _is_finite(item)]
        if not isinstance(value, str):
            return value
        value = shorten(value)
        return host.sub("host", value) if hosts and key in _MESSAGES else value

    context = {key: value for key, value in document.context.items() if key not in _DROPPED}
    if executable := document.context.get("executable"):
        context["program"] = PureWindowsPath(str(executable)).name  # it takes either slash
    return replace(document, context=clean(context), entries=clean(document.entries))


def _known_folders(flags: Iterable[str]) -> Iterator[str]:
    yield from (str(Path.cwd()), tempfile.gettempdir(), os.environ.get("HOME", ""))
    for flag in flags:
        if (value := flag.partition("=")[2] or flag).startswith("/") and os.path.lexists(value):
            yield value.rstrip("/")
        yield from (quoted for _, quoted in re.findall(r"""(["'])(/.+?)\1""", flag))


def _is_finite(value: Any) -> bool:
    return not isinstance(value, float) or math.isfinite(value)

"""A saved program, as files that lie side by side and name no other place."""

import re
from collections.abc import Container, Mapping
from itertools import count
from pathlib import PurePath

from clbench_track.results.scrub import path_shortener
from clbench_track.subjects.capture.saved import Saved, decoded

_FOLDER_OPTION = re.compile(r'(?:^|\s+)-I\s*(?:"[^"]*"|\S+)')
_INCLUDE = re.compile(r'(#[ \t]*include[ \t]*)["<]([^">\n]*)[">]')
_LINE_FOLDER = re.compile(r'(?m)^([ \t]*#[ \t]*(?:line[ \t]+)?\d+[ \t]+")/[^"\n]*/')


def program_files(saved: Saved) -> dict[str, bytes]:
    """By name. The first includes the others."""
    texts = [(saved.folder / name).read_bytes().decode("latin-1") for name in saved.record["program"]]
    names = {0: "program" + saved.record["suffix"]}
    included: list[dict[str, str]] = [{} for _ in texts]
    for source, written, target in saved.record.get("includes", ()):
        included[source][written] = names.setdefault(target, _free_name(written, names.values()))
    if saved.record["suffix"] == ".cl":
        texts = list(map(_without_folders, texts, included))
    return {name: texts[place].encode("latin-1") for place, name in names.items()}


def build_options(saved: Saved) -> str:
    options = decoded(saved.record["options"]) if saved.record["suffix"] != ".bin" else ""
    return path_shortener(())(_FOLDER_OPTION.sub("", options)).strip()


def _without_folders(text: str, names: Mapping[str, str]) -> str:
    text = _INCLUDE.sub(
        lambda found: f'{found[1]}"{names[found[2]]}"' if found[2] in names else found[0], text
    )
    return _LINE_FOLDER.sub(r"\1", text)


def _free_name(written: str, taken: Container[str]) -> str:
    path = PurePath(re.sub(r"[^\w.-]", "_", PurePath(written).name, flags=re.ASCII))
    names = (f"{path.stem}-{number}{path.suffix}" if number > 1 else path.name for number in count(1))
    return next(name for name in names if name not in taken)

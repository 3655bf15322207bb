"""Turns BASE or NEW into an executable. Recent builds are kept, so that a bisection builds BASE once."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from clbench_track.ab.checkout import WORKING_TREE, Source, check_out, find_source
from clbench_track.config import FILE_NAME, Config
from clbench_track.errors import TrackError
from clbench_track.git import try_git
from clbench_track.model import short_commit
from clbench_track.output import tell
from clbench_track.runner.build import build, is_executable
from clbench_track.runner.state import cache_folder

_KEPT_BUILDS = 4
_BUILD_VARIABLES = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CMAKE_PREFIX_PATH", "CMAKE_BUILD_TYPE")


@dataclass(frozen=True)
class Revision:
    title: str
    source: Source
    subfolder: str  # where the project lies within the repository


def resolve(text: str, config: Config) -> Revision | Path:
    """A name that is both a revision and an executable is taken as the revision; `./name` is the file."""
    for folder in (config.folder, Path.cwd()):
        if top := try_git(folder, "rev-parse", "--show-toplevel"):
            break
    if top and (source := find_source(Path(top), text)):
        _require_project(config)
        subfolder = try_git(config.folder, "rev-parse", "--show-prefix") or ""
        return Revision("the working tree" if text == WORKING_TREE else text, source, subfolder)
    if is_executable(Path(text)):
        return Path(text)
    if os.path.lexists(text) and text != WORKING_TREE:
        raise TrackError(f"{text} is neither a git revision nor an executable; for result files, use compare")
    where = f"in {top} (a shallow clone may lack it)" if top else "(this folder is in no git repository)"
    raise TrackError(f"{text} is neither an executable nor a revision {where}")


def executable_for(side: Revision | Path, config: Config, rebuild: bool) -> Path:
    """For a revision, the caller holds `exclusive_builds` for as long as it uses the executable."""
    if isinstance(side, Path):
        return side
    recipe = [side.source.fingerprint(), side.subfolder, config.build, config.executable]
    key = hashlib.sha256(repr(recipe + [os.environ.get(name, "") for name in _BUILD_VARIABLES]).encode())
    entry = cache_folder() / "builds" / key.hexdigest()[:16]
    project, finished = entry / "tree" / side.subfolder, entry / "finished"
    commit = short_commit(side.source.commit)
    title = side.title if commit.startswith(side.title[:10]) else f"{side.title} ({commit})"

    if finished.exists() and is_executable(project / config.executable) and not rebuild:
        tell(f"Reusing the build of {title}")
        entry.touch()
        return project / config.executable
    shutil.rmtree(entry, ignore_errors=True)
    entry.mkdir(parents=True)
    for stale in sorted(entry.parent.iterdir(), key=lambda path: -path.stat().st_mtime_ns)[_KEPT_BUILDS:]:
        shutil.rmtree(stale, ignore_errors=True)
    check_out(side.source, entry / "tree")
    project.mkdir(parents=True, exist_ok=True)  # a revision from before the project then fails in its build
    executable = build(config, project, title)
    finished.touch()
    return executable


def _require_project(config: Config) -> None:
    if not config.executable:
        where = config.path or f"a {FILE_NAME} at the top of the project"
        raise TrackError(f"to build a revision, set `build` and `executable` in {where}")
    if Path(config.executable).is_absolute():
        raise TrackError(
            f"{config.path}: executable must be a relative path, or both sides would run one file"
        )

"""Runs a project's build command."""

import os
from pathlib import Path

from clbench_track.base import git
from clbench_track.base.config import Config
from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell
from clbench_track.base.process import start

_LOG_LINES = 25


class BuildError(TrackError):
    """The project's own code or build is at fault, not the way that we were called."""


def build(config: Config, folder: Path, title: str) -> None:
    if config.build:
        tell(f"Building {title}")
        # These let ccache share its objects between checkouts in different folders.
        environment = {"CCACHE_BASEDIR": str(folder), "CCACHE_NOHASHDIR": "1"} | git.environment()
        argv = ["sh", "-c", config.build]
        with start(argv, folder=folder, environment=environment, merge_output=True) as child:
            ending = child.finish(lambda: True)
        if ending.status != 0:
            log = ending.last_words(_LOG_LINES)
            raise BuildError(f"{title} does not build: `{config.build}` {ending.describe()}\n{log}".strip())
    if not is_built(config, folder):
        raise BuildError(f"{title} has no executable {config.executable}; check {config.path}")


def is_built(config: Config, folder: Path) -> bool:
    """Only running an application's command would tell."""
    return bool(config.shell_lines) or is_executable(folder / config.executable)


def is_executable(path: Path) -> bool:
    return os.access(path, os.X_OK) and path.is_file()

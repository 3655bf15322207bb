"""What to run, for the commands that measure the project as it stands."""

import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from clbench_track.base.config import FILE_NAME, Config, load_config
from clbench_track.base.errors import TrackError
from clbench_track.base.git import commit_of
from clbench_track.storage.checkouts.build import build, is_executable
from clbench_track.subjects.own_build import CHECKOUT
from clbench_track.subjects.subject import Invocation

_CHECKOUT_CONFIG = CHECKOUT / FILE_NAME


def prepare(invocation: Invocation, config: Config, executable: str | None) -> tuple[Invocation, str]:
    """Builds the project, unless the user names an executable. Also gives the commit that it built."""
    if executable:
        if not (found := executable if is_executable(Path(executable)) else shutil.which(executable)):
            raise TrackError(f"{executable} is not an executable file")
        return replace(invocation, executable=Path(found)), ""
    program, commit = _built(config)
    return replace(invocation, executable=program), commit


def for_flags(config: Config, flags: Iterable[str]) -> Config:
    """Case files need no program of the project's own: where it has none, clbench runs them."""
    if config.executable or not any(flag.partition("=")[0] == "--cases" for flag in flags):
        return config
    return replace(config, build="", shell_lines={}, executable=str(own_clbench()), only_cases=True)


def own_clbench() -> Path:
    """That of the checkout that these tools run from, or else the installed one."""
    return _built(Config())[0].absolute()


def _built(config: Config) -> tuple[Path, str]:
    if config.path is None and not config.only_cases and _CHECKOUT_CONFIG.is_file():
        config = load_config(_CHECKOUT_CONFIG)
    if config.executable or config.shell_lines:
        build(config, config.folder, "the project")
        return config.folder / config.executable, commit_of(config.folder)
    if installed := shutil.which("clbench"):
        return Path(installed), ""
    raise TrackError(
        f"nothing to run: install clbench, give --executable=FILE,"
        f" or set `build` and `executable` in {FILE_NAME}"
    )

"""What to run, for the commands that measure the project as it stands."""

import argparse
import shutil
from pathlib import Path

from clbench_track.config import FILE_NAME, find_config, load_config
from clbench_track.errors import TrackError
from clbench_track.git import has_edits, repository_of, try_git
from clbench_track.output import tell
from clbench_track.runner.build import build, is_executable

_CHECKOUT_CONFIG = Path(__file__).resolve().parents[3] / FILE_NAME


def prepare(args: argparse.Namespace) -> tuple[Path, str]:
    """The executable and, if we built it, the commit of the project."""
    if args.executable:
        found = args.executable if is_executable(Path(args.executable)) else shutil.which(args.executable)
        if not found:
            raise TrackError(f"{args.executable} is not an executable file")
        return Path(found), ""
    config = find_config(args.config)
    if config.path is None and _CHECKOUT_CONFIG.is_file():
        config = load_config(_CHECKOUT_CONFIG)
    if config.executable:
        build(config, config.folder, "the project")
        return config.folder / config.executable, commit_of(config.folder)
    if config.command:
        raise TrackError(f"{args.command} needs a benchmark program, and {config.path} names an application")
    if installed := shutil.which("clbench"):
        return Path(installed), ""
    raise TrackError(
        f"nothing to run: give --executable=FILE, or set `build` and `executable` in {FILE_NAME}"
    )


def commit_of(folder: Path) -> str:
    try:
        repository_of(folder)
    except TrackError as error:
        tell(f"Warning: the project's commit is unknown, since its repository cannot be read. {error}")
    commit = try_git(folder, "rev-parse", "--verify", "HEAD")
    return f"{commit}{'-dirty' if has_edits(folder) else ''}" if commit else ""

"""Running git."""

import os
import subprocess
from pathlib import Path

from clbench_track.errors import TrackError

# A hook or `git bisect run` may set these, and they would aim every call at the user's own tree.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


def environment() -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if key not in _LOCATION_VARIABLES}


def git(folder: Path, *arguments: str, stdin: str = "") -> str:
    """What git prints, without the last line end."""
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            input=os.fsencode(stdin),
            capture_output=True,
            env=environment(),
            check=False,
        )
    except OSError as error:
        raise TrackError(f"cannot run git: {error.strerror}") from None
    if done.returncode:
        raise TrackError(f"git {arguments[0]}: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def try_git(folder: Path, *arguments: str, stdin: str = "") -> str | None:
    """None where git is absent or fails, as it does outside a repository."""
    try:
        return git(folder, *arguments, stdin=stdin)
    except TrackError:
        return None


def has_edits(repository: Path) -> bool:
    """Whether a tracked file differs from HEAD."""
    return bool(try_git(repository, "--no-optional-locks", "status", "--porcelain", "--untracked-files=no"))

"""Running git."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell

# A hook or `git bisect run` may set these, and they would aim every call at the user's own tree.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


def environment() -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if key not in _LOCATION_VARIABLES}


def git(folder: Path, *arguments: str, stdin: str = "", variables: Mapping[str, str] = {}) -> str:
    """What git prints, without the last line end. A failure is an error in git's own words."""
    printed = git_bytes(folder, *arguments, stdin=os.fsencode(stdin), variables=variables)
    return os.fsdecode(printed).removesuffix("\n")


def git_bytes(folder: Path, *arguments: str, stdin: bytes = b"", variables: Mapping[str, str] = {}) -> bytes:
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            input=stdin,
            capture_output=True,
            env={**environment(), "LANGUAGE": "en", **variables},  # we quote and search its messages
            check=False,
        )
    except OSError as error:
        raise TrackError(f"cannot run git: {error.strerror}") from None
    if done.returncode:
        said = os.fsdecode(done.stderr).strip().removeprefix("fatal: ").expandtabs(4)
        raise TrackError(f"git: {said}")
    return done.stdout


def try_git(folder: Path, *arguments: str, stdin: str = "") -> str | None:
    """None where git is absent or fails, as it does outside a repository."""
    try:
        return git(folder, *arguments, stdin=stdin)
    except TrackError:
        return None


def records(folder: Path, *arguments: str) -> list[str]:
    """What a command that was given -z prints."""
    return git(folder, *arguments).split("\0")[:-1]


def repository_of(folder: Path) -> Path | None:
    """The top of the working tree, or None if there is none. One that git refuses to open is an error."""
    try:
        return Path(git(folder, "rev-parse", "--show-toplevel"))
    except TrackError as error:
        if "not a git repository (or any" in str(error):
            return None
        raise


def has_edits(repository: Path) -> bool:
    """Whether a tracked file differs from HEAD, even in a submodule that `git status` is told to ignore."""
    status = "status", "--porcelain", "--untracked-files=no", "--ignore-submodules=untracked"
    return bool(try_git(repository, "--no-optional-locks", *status))


def commit_of(folder: Path) -> str:
    try:
        repository_of(folder)
    except TrackError as error:
        tell(f"Warning: the project's commit is unknown, since its repository cannot be read. {error}")
    commit = try_git(folder, "rev-parse", "--verify", "HEAD")
    return f"{commit}{'-dirty' if has_edits(folder) else ''}" if commit else ""

"""What the user means by BASE and NEW."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from clbench_track.base.config import FILE_NAME, MOST_BYTES, Config, parse_config
from clbench_track.base.errors import TrackError
from clbench_track.base.git import git, git_bytes, repository_of, try_git
from clbench_track.base.units import count
from clbench_track.results.case_file import holds_cases
from clbench_track.storage.checkouts.build import is_executable
from clbench_track.storage.checkouts.source import Source, at_commit, working_tree

WORKING_TREE = "."
_WORKING_TITLE = "the working tree"
_FORK = "..."
_DEEPEN = "run `git fetch --unshallow`, or in CI fetch the whole history"


@dataclass(frozen=True)
class Revision:
    title: str
    source: Source
    subfolder: str  # where the project lies within the repository


def resolve_sides(base: str, new: str | None, config: Config) -> tuple[Revision | Path, Revision | Path]:
    """`A...B` is where A and B forked. As in `git diff`, B is the default for NEW; and NEW is for B."""
    if "" in (base, new):
        raise TrackError(f"{'NEW' if base else 'BASE'} is empty; is a variable unset?")
    if _FORK not in base or os.path.lexists(base):
        return _resolve(base, config), _resolve(new or WORKING_TREE, config)
    left, _, right = base.partition(_FORK)
    new_side = _resolve(new or right or WORKING_TREE, config)
    top = _repository(config)
    if top is None:
        raise TrackError(f"{base} names a merge base, but this folder is in no git repository")
    if not right and isinstance(new_side, Revision):
        right = new_side.source.commit
    commits = [_commit(top, name or "HEAD") for name in (left, right)]
    if not (fork := try_git(top, "merge-base", *commits)):
        cause = f"this clone is shallow; {_DEEPEN}" if _is_shallow(top) else "their histories are unrelated"
        raise TrackError(f"{base}: the two sides have no commit in common: {cause}")
    return _revision(base, at_commit(top, fork), config), new_side


def own_config(side: Revision | Path, config: Config) -> Config | None:
    """The revision's version of the configuration's file, if it has one that says what to run."""
    if isinstance(side, Path) or config.path is None:
        return None
    if side.title == _WORKING_TITLE:
        return config
    if not (path := config.path.resolve()).is_relative_to(side.source.folder):
        return None
    blob = f"{side.source.commit}:{path.relative_to(side.source.folder)}"
    if not (size := try_git(side.source.folder, "cat-file", "-s", blob)):
        return None
    try:
        if int(size) > MOST_BYTES:
            raise TrackError(f"{config.path} is over the limit of {MOST_BYTES >> 20} MiB")
        own = parse_config(config.path, git_bytes(side.source.folder, "cat-file", "blob", blob))
        if own.executable or own.shell_lines:
            _require_buildable(own)
            return own
    except TrackError as error:
        raise TrackError(f"in {side.title}, {error}") from None
    return None


def behind_warnings(base: Revision, new: Revision) -> tuple[str, ...]:
    """Where BASE has moved on since NEW left it, its gains would be taken for NEW's losses."""
    commits = f"{new.source.commit}..{base.source.commit}"
    if not (ahead := int(try_git(base.source.folder, "rev-list", "--count", commits) or 0)):
        return ()
    sides = [base.title + _FORK] + ([] if new.title == _WORKING_TITLE else [new.title])
    return (
        f"Warning: {base.title} has {count(ahead, 'commit')} that NEW lacks, which may explain a change."
        f" To judge NEW's own commits alone, run: clbench-track ab {shlex.join(sides)}",
    )


def _resolve(text: str, config: Config) -> Revision | Path:
    """A name that is both a revision and an executable is taken as the revision; `./name` is the file."""
    try:
        if (top := _repository(config)) is None:
            raise TrackError(
                f"{text} is neither an executable nor a revision (this folder is in no git repository)"
            )
        source = working_tree(top) if text == WORKING_TREE else at_commit(top, _commit(top, text))
    except TrackError:
        if is_executable(Path(text)) or (text != WORKING_TREE and holds_cases(Path(text))):
            return Path(text)
        if os.path.lexists(text) and text != WORKING_TREE:
            raise TrackError(
                f"{text} is neither a git revision, an executable nor case files; for results, use compare"
            ) from None
        raise
    return _revision(_WORKING_TITLE if text == WORKING_TREE else text, source, config)


def _repository(config: Config) -> Path | None:
    return repository_of(config.folder) or repository_of(Path.cwd())


def _revision(title: str, source: Source, config: Config) -> Revision:
    _require_buildable(config)
    return Revision(title, source, try_git(config.folder, "rev-parse", "--show-prefix") or "")


def _require_buildable(config: Config) -> None:
    if not config.executable and not config.shell_lines:
        where = config.path or f"a {FILE_NAME} at the top of the project"
        raise TrackError(f"to build a revision, set `build` and `executable` (or `command`) in {where}")
    if Path(config.executable).is_absolute() and not config.only_cases:
        raise TrackError(
            f"{config.path}: executable must be a relative path, or both sides would run one file"
        )


def _commit(top: Path, name: str) -> str:
    verify = "rev-parse", "--verify", "--end-of-options"
    try:
        # In two steps, since a suffix would become part of a search such as `:/fix`.
        return git(top, *verify, f"{git(top, *verify, name)}^{{commit}}")
    except TrackError as error:
        said = "" if str(error) == "git: Needed a single revision" else f"\n{error}"
        raise TrackError(
            f"{name} is neither an executable nor a revision in {top}{_likely_fix(top, name)}{said}"
        ) from None


def _likely_fix(top: Path, name: str) -> str:
    if ".." in name and "../" not in name:
        return f"; give BASE and NEW apart, or write BASE{_FORK} for their merge base"
    if not try_git(top, "rev-parse", "--verify", "HEAD"):
        return ", which has no commits yet"
    remotes = git(top, "remote").split()
    for remote in remotes:
        if try_git(top, "rev-parse", "--verify", f"refs/remotes/{remote}/{name}"):
            return f"; did you mean {remote}/{name}?"
    remote, _, branch = name.partition("/")
    if remote not in remotes:
        remote, branch = "origin" if "origin" in remotes else next(iter(remotes), ""), name
    fixes = [f"a shallow clone may lack it: {_DEEPEN}"] if _is_shallow(top) else []
    if remote and try_git(top, "check-ref-format", "--branch", branch):
        fetch = shlex.join(
            ["git", "fetch", remote, f"{branch}:{name if name == branch else 'refs/remotes/' + name}"]
        )
        fixes.append(f"if it is a branch of {remote}, run `{fetch}`")
    return "".join(f"; {fix}" for fix in fixes)


def _is_shallow(top: Path) -> bool:
    return git(top, "rev-parse", "--is-shallow-repository") == "true"

"""Checks out and builds a revision. Recent builds are kept, so that a bisection builds BASE once."""

import hashlib
import os
import shutil
from pathlib import Path

from clbench_track.base.config import Config
from clbench_track.base.errors import TrackError
from clbench_track.base.names import short_commit
from clbench_track.base.output import tell
from clbench_track.base.state import cache_folder
from clbench_track.base.units import count
from clbench_track.storage.checkouts.build import BuildError, build, is_built
from clbench_track.storage.checkouts.checkout import Gaps, check_out
from clbench_track.storage.checkouts.revisions import Revision

_KEPT_BUILDS = 4
_BUILD_VARIABLES = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CMAKE_PREFIX_PATH", "CMAKE_BUILD_TYPE")


def built_copy(side: Revision, config: Config, rebuild: bool) -> Path:
    """The top of the copy. The caller holds `exclusive_builds` for as long as it uses that."""
    recipe = [side.source.fingerprint(), side.subfolder, config.build, config.executable]
    key = hashlib.sha256(repr(recipe + [os.environ.get(name, "") for name in _BUILD_VARIABLES]).encode())
    entry = cache_folder() / "builds" / key.hexdigest()[:16]
    tree, finished = entry / "tree", entry / "finished"
    project = tree / side.subfolder
    commit = short_commit(side.source.commit)
    title = side.title if commit.startswith(side.title[:10]) else f"{side.title} ({commit})"

    if finished.exists() and is_built(config, project) and not rebuild:
        tell(f"Reusing the build of {title}")
        entry.touch()
        return tree
    shutil.rmtree(entry, ignore_errors=True)
    entry.mkdir(parents=True)
    for stale in sorted(entry.parent.iterdir(), key=lambda path: -path.stat().st_mtime_ns)[_KEPT_BUILDS:]:
        shutil.rmtree(stale, ignore_errors=True)
    try:
        gaps = check_out(side.source, tree)
    except TrackError as error:
        raise TrackError(f"cannot check out {title}: {error}") from None
    if gaps.pointers:
        tell(
            f"Warning: {title} lacks the content of {count(len(gaps.pointers), 'Git LFS file')}, such as"
            f" {gaps.pointers[0].relative_to(tree)}. To get it, run `git lfs install` and"
            f" `git lfs fetch origin {commit}`."
        )
    project.mkdir(parents=True, exist_ok=True)  # a revision from before the project then fails in its build
    _build(config, project, title, gaps)
    if not gaps.pointers:  # else the next build may have more to go on
        finished.touch()
    return tree


def _build(config: Config, project: Path, title: str, gaps: Gaps) -> None:
    """Submodules that the user has not cloned are fetched only if the build cannot do without them."""
    try:
        build(config, project, title)
    except BuildError as failure:
        if not gaps.submodules:
            raise BuildError(
                f"{failure}\n(Built in {project}, without the files that git ignores.)"
            ) from None
        try:
            for submodule in gaps.submodules:
                tell(f"That failed. Fetching the submodule {submodule.path}, which you have not cloned")
                submodule.fetch()
        except TrackError as error:
            raise BuildError(f"{failure}\nThe cause may be that {error}") from None
        build(config, project, title)

"""What a side of `ab` runs, and where."""

import re
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from clbench_track.base.config import Config
from clbench_track.base.errors import TrackError
from clbench_track.storage.checkouts.cache import built_copy
from clbench_track.storage.checkouts.own_files import Workplace
from clbench_track.storage.checkouts.revisions import Revision
from clbench_track.subjects.subject import Invocation


def prepare_side(
    side: Revision | Path, invocation: Invocation, config: Config, rebuild: bool, loans: ExitStack
) -> Invocation:
    """Builds a revision. The caller holds `exclusive_builds` and `loans` for as long as it runs that."""
    if isinstance(side, Path):
        if invocation.script:
            raise TrackError(
                f"{side} is an executable, but {config.path} names an application: give revisions"
            )
        return replace(invocation, executable=side)
    top = side.source.folder
    if re.search(rf"{re.escape(str(top))}(?![\w.-])", config.shell_text):
        raise TrackError(f"{config.path}: command must not name {top}, or both sides would use its files")
    tree = built_copy(side, config, rebuild)
    here = invocation.folder or Path.cwd()
    place = here.relative_to(top) if here.is_relative_to(top) else Path(side.subfolder)
    workplace = Workplace(side.title, top, tree, place, loans)
    for name in config.shared:
        workplace.share(top / side.subfolder / name)
    return replace(
        invocation,
        executable=tree / side.subfolder / config.executable,
        flags=workplace.flags(invocation.flags, here),
        folder=workplace.folder(),
        script=invocation.script and replace(invocation.script, tree=tree),
    )

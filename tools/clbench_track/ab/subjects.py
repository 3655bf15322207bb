"""What each side runs, and where."""

import re
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from clbench_track.ab.builds import built_copy
from clbench_track.ab.own_files import Workplace
from clbench_track.ab.revisions import Revision
from clbench_track.config import Config
from clbench_track.errors import TrackError
from clbench_track.runner.application import Application
from clbench_track.runner.suite import Suite

Subject = TypeVar("Subject", Suite, Application)


def subject_for(
    side: Revision | Path, subject: Subject, config: Config, rebuild: bool, loans: ExitStack
) -> Subject:
    """Builds a revision. The caller holds `exclusive_builds` and `loans` for as long as it runs that."""
    if isinstance(side, Path):
        if isinstance(subject, Application):
            raise TrackError(
                f"{side} is an executable, but {config.path} names an application: give revisions"
            )
        return replace(subject, executable=side)
    top, tree = side.source.folder, built_copy(side, config, rebuild)
    here = subject.folder or Path.cwd()
    place = here.relative_to(top) if here.is_relative_to(top) else Path(side.subfolder)
    workplace = Workplace(side.title, top, tree, place, loans)
    for name in config.shared:
        workplace.share(top / side.subfolder / name)
    subject = replace(subject, flags=workplace.flags(subject.flags, here), folder=workplace.folder())
    if isinstance(subject, Suite):
        return replace(subject, executable=tree / side.subfolder / config.executable)
    if re.search(rf"{re.escape(str(top))}(?![\w.-])", subject.command):
        raise TrackError(f"{config.path}: command must not name {top}, or both sides would use its files")
    return subject

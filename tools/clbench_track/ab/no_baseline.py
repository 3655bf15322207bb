"""The gate where BASE has nothing to measure, as in the change that adds a project's first benchmark."""

import os
import tempfile
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from clbench_track.ab.revisions import Revision
from clbench_track.ab.rounds import judge_rounds
from clbench_track.ab.sides import KEPT_FOLDERS
from clbench_track.compare.policy import Policy
from clbench_track.compare.verdicts import Section
from clbench_track.config import FILE_NAME, Config, load_config
from clbench_track.errors import TrackError
from clbench_track.git import try_git
from clbench_track.output import tell
from clbench_track.read import to_run
from clbench_track.record import store
from clbench_track.runner.application import Application
from clbench_track.runner.build import BuildError
from clbench_track.runner.measure import Measurer
from clbench_track.runner.progress import step
from clbench_track.runner.suite import Suite

_recipe = attrgetter("build", "executable", "command")


class NoBaselineError(TrackError):
    """`reason` is published, so it has only our own words. `cause` may quote the project's output."""

    def __init__(self, reason: str, cause: object) -> None:
        super().__init__(cause)
        self.reason = reason


def has_other_recipe(base: Revision, config: Config) -> bool:
    """Whether BASE's own configuration builds or runs it in another way, so that it may well work."""
    name = config.path.name if config.path else FILE_NAME
    text = try_git(base.source.folder, "cat-file", "blob", f"{base.source.commit}:{base.subfolder}{name}")
    with tempfile.TemporaryDirectory(prefix="clbench-track-") as folder, suppress(TrackError):
        Path(folder, name).write_bytes(os.fsencode(text or ""))
        own = load_config(Path(folder, name))
        return bool(own.executable or own.command) and _recipe(own) != _recipe(config)
    return False


def judge_alone(
    new: Suite | Application,
    lack: NoBaselineError | BuildError,
    titles: tuple[str, str],
    policy: Policy,
    keep: Path | None,
) -> Section:
    """Runs NEW once, so that a row that fails still fails the gate."""
    tell(f"{lack}\nThere is no baseline, so NEW runs alone.")
    if isinstance(new, Suite):
        measurer = Measurer(new)
        with step("Running NEW", len(measurer.names), fleeting=True) as on_progress:
            document = measurer.measure(measurer.names, on_progress)
    else:
        with tempfile.TemporaryDirectory(prefix="clbench-track-") as cache:
            document, failure = new.measure(Path(cache))
        if failure:
            tell(f"{titles[1]} fails: {failure}")
    folder = KEPT_FOLDERS[1]
    run = to_run(store.save(document, keep / folder) if keep else Path(folder), document)
    nothing = replace(run, rows={}, context={**run.context, "commit": ""})
    section = judge_rounds([(nothing, run)], titles, policy, {})
    reason = "does not build" if isinstance(lack, BuildError) else lack.reason
    return replace(section, notes=(f"There is no baseline: BASE {reason}. The log says why.",))

"""From what the user names as BASE and NEW to their comparison."""

import os
import shlex
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from clbench_track.analysis.ab.contest import NoBaselineError
from clbench_track.analysis.ab.trial import Trial, UntestableError
from clbench_track.analysis.compare.verdicts import Section
from clbench_track.base.config import FILE_NAME, Config, load_config
from clbench_track.base.errors import TrackError
from clbench_track.base.git import try_git
from clbench_track.base.output import tell
from clbench_track.base.state import exclusive_builds, exclusive_machine
from clbench_track.base.units import count
from clbench_track.storage.checkouts.build import BuildError
from clbench_track.storage.checkouts.revisions import Revision
from clbench_track.subjects.revision import prepare_side
from clbench_track.subjects.subject import Invocation


@dataclass(frozen=True)
class Entrant:
    """A side, before it is built."""

    code: Revision | Path
    invocation: Invocation
    own_flags: Sequence[str]

    @property
    def title(self) -> str:
        own = shlex.join(self.own_flags)
        if own and self.invocation.script:  # an application's arguments may hold secrets
            own = f"with {count(len(self.own_flags), 'argument')} of its own"
        return f"{self.code if isinstance(self.code, Path) else self.code.title} {own}".rstrip()


def build_and_judge(base: Entrant, new: Entrant, trial: Trial, rebuild: bool, needs_base: bool) -> Section:
    """Unless it `needs_base`, NEW is judged alone where BASE is from before the first benchmark."""
    config = trial.policy.config
    builds = any(isinstance(side.code, Revision) for side in (base, new))
    with exclusive_machine(), exclusive_builds() if builds else nullcontext(), ExitStack() as loans:
        try:
            young = prepare_side(new.code, new.invocation, config, rebuild, loans)
        except BuildError as error:
            raise UntestableError(error) from None
        try:
            return trial.run(prepare_side(base.code, base.invocation, config, rebuild, loans), young)
        except (BuildError, NoBaselineError) as lack:
            if (
                needs_base
                or base.own_flags
                or isinstance(base.code, Path)
                or _has_other_recipe(base.code, config)
            ):
                raise  # the fault may lie in what the user gave, and not in BASE's commit
            tell(f"{lack}\nThere is no baseline, so NEW runs alone.")
            return trial.run_alone(young, "does not build" if isinstance(lack, BuildError) else lack.reason)


def _has_other_recipe(base: Revision, config: Config) -> bool:
    """Whether BASE's own configuration builds or runs it in another way, so that it may well work."""
    recipe = attrgetter("build", "executable", "command")
    name = config.path.name if config.path else FILE_NAME
    text = try_git(base.source.folder, "cat-file", "blob", f"{base.source.commit}:{base.subfolder}{name}")
    with tempfile.TemporaryDirectory(prefix="clbench-track-") as folder, suppress(TrackError):
        Path(folder, name).write_bytes(os.fsencode(text or ""))
        own = load_config(Path(folder, name))
        return bool(own.executable or own.command) and recipe(own) != recipe(config)
    return False

"""From what the user names as BASE and NEW to their comparison."""

import os
import shlex
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from pathlib import Path

from clbench_track.analysis.ab.contest import NoBaselineError
from clbench_track.analysis.ab.trial import Trial, UntestableError
from clbench_track.analysis.compare.verdicts import Section
from clbench_track.base.config import Config
from clbench_track.base.output import tell
from clbench_track.base.prose import is_prose
from clbench_track.base.state import exclusive_builds, exclusive_machine
from clbench_track.base.units import count
from clbench_track.storage.checkouts.build import BuildError
from clbench_track.storage.checkouts.revisions import Revision
from clbench_track.storage.checkouts.source import differing_files
from clbench_track.subjects.revision import prepare_side
from clbench_track.subjects.subject import Invocation


@dataclass(frozen=True)
class Entrant:
    """A side, before it is built."""

    code: Revision | Path
    config: Config  # says how to build and run it
    invocation: Invocation
    own_flags: Sequence[str]
    cases: str = ""  # the path that the user gave in place of an executable

    @property
    def title(self) -> str:
        own = shlex.join(self.own_flags)
        if own and self.invocation.script:  # an application's arguments may hold secrets
            own = f"with {count(len(self.own_flags), 'argument')} of its own"
        name = self.cases or (self.code if isinstance(self.code, Path) else self.code.title)
        return f"{name} {own}".rstrip()


def build_and_judge(base: Entrant, new: Entrant, trial: Trial, rebuild: bool, needs_base: bool) -> Section:
    """Unless it `needs_base`, NEW is judged alone where BASE is from before the first benchmark."""
    builds = any(isinstance(side.code, Revision) for side in (base, new))
    with exclusive_machine(), exclusive_builds() if builds else nullcontext(), ExitStack() as loans:
        try:
            young = prepare_side(new.code, new.invocation, new.config, rebuild, loans)
        except BuildError as error:
            raise UntestableError(error) from None
        try:
            old = prepare_side(base.code, base.invocation, base.config, rebuild, loans)
            return trial.run(old, young, _only_prose_differs(base, new, young))
        except (BuildError, NoBaselineError) as lack:
            if needs_base or base.own_flags or isinstance(base.code, Path):
                raise  # the fault may lie in what the user gave, and not in BASE's commit
            tell(f"{lack}\nThere is no baseline, so NEW runs alone.")
            return trial.run_alone(young, "does not build" if isinstance(lack, BuildError) else lack.reason)


def _only_prose_differs(base: Entrant, new: Entrant, built: Invocation) -> bool:
    """A program may read any other file, and an executable may be a script that sets anything up."""
    if isinstance(base.code, Path) or isinstance(new.code, Path) or base.own_flags != new.own_flags:
        return False
    # Prose is data to a suite that names it. What an application opens is seen as it runs.
    mentions = b"" if built.script else built.executable.read_bytes() + os.fsencode(" ".join(built.flags))
    return all(
        is_prose(name) and os.fsencode(Path(name).name) not in mentions
        for name in differing_files(base.code.source, new.code.source)
    )

"""Whether two revisions compute the same: by what they read back, or by the user's `check`."""

import re
from collections.abc import Sequence
from pathlib import Path

from clbench_track.base.process import Ending, start
from clbench_track.subjects.application.execution import Execution
from clbench_track.subjects.watch import watcher

_USES_ARGUMENTS = re.compile(r"\$\{?[12@*]")


def compare_reads(base: Sequence[Execution], new: Execution) -> str:
    """`differ`, `vary` where the runs of `base` have no read in common, `none`, or else nothing.

    NEW may read more than BASE, or leave out some reads, so long as it has the last of each process.
    """
    seen, young = [_reads(each) for each in base], _reads(new)
    if not (steady := set.intersection(*seen)):
        return "vary" if any(seen) else "none"
    last = set.intersection(*({j.reads[-1] for j in each.journals if j.reads} for each in base))
    lost = steady - young
    return "differ" if lost & last or (lost and young.difference(*seen)) else ""


def run_check(check: str, base_folder: Path, new_folder: Path, time_limit: float) -> Ending:
    """It runs in NEW's folder. The folders are `$1` and `$2`, and are added to a command without those."""
    text = check if _USES_ARGUMENTS.search(check) else f'{check.strip()} "$@"'
    argv = ["sh", "-c", text, "check", str(base_folder), str(new_folder)]
    with start(argv, folder=new_folder, merge_output=True) as child:
        return child.finish(watcher(time_limit))


def _reads(execution: Execution) -> set[int]:
    return {digest for journal in execution.journals for digest in journal.reads}

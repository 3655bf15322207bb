"""Any other Google Benchmark program, which knows only the library's flags."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from clbench_track.base.errors import Exit, TrackError
from clbench_track.base.names import exact_filter
from clbench_track.base.process import Ending, start
from clbench_track.results.document import name_of
from clbench_track.results.read.files import read_document
from clbench_track.subjects.subject import Invocation, Manner, Progress, Turns
from clbench_track.subjects.suite import Stint, Suite
from clbench_track.subjects.watch import watcher

_LONGEST_FILTER = 16_000  # characters; C++ regex libraries give up on much more
_NO_MATCH = "Failed to match any benchmarks"  # Google Benchmark says this, and exits 0
_RUN_NAME = re.compile(rb'"run_name": ?"(.*?)",')


class OrdinarySuite(Suite):
    def __init__(self, invocation: Invocation, listing: Ending) -> None:
        """`listing` is its answer to --benchmark_list_tests."""
        lines = list(filter(str.strip, listing.stdout.splitlines()))
        if not lines or _NO_MATCH in listing.stderr:
            matching = f" that match {invocation.name_filter}" if invocation.name_filter else ""
            raise TrackError(f"{invocation.executable} has no benchmarks{matching}")
        # What it prints with nothing to list, such as its device or the time, is no name. If that is
        # everything, it has ignored the filter.
        argv = replace(invocation, name_filter="^$").argv("--benchmark_list_tests")
        with start(argv, folder=invocation.folder) as child:
            banner = _without_numbers(child.finish(watcher(invocation.stall_limit)).stdout).splitlines()
        names = [line for line in lines if _without_numbers(line) not in banner]
        super().__init__(invocation, names or lines, {})

    def _run(
        self, names: Sequence[str], manner: Manner, deadline: float, on_progress: Progress
    ) -> Turns[Stint]:
        yield from ()
        invocation = self.invocation
        if names != self.names:
            lengths = accumulate(len(name) + 1 for name in names)
            names = names[: max(sum(length <= _LONGEST_FILTER for length in lengths), 1)]
            invocation = replace(invocation, name_filter=exact_filter(names))
        with tempfile.TemporaryDirectory(prefix="clbench-track-") as folder:
            path = Path(folder) / "results.json"
            watch = watcher(
                invocation.stall_limit,
                deadline,
                measure=lambda: path.stat().st_size if path.exists() else 0,
                on_change=lambda: on_progress(len(set(_RUN_NAME.findall(path.read_bytes())))),
            )
            argv = invocation.argv(f"--benchmark_out={path}", "--benchmark_out_format=json")
            with start(argv, folder=invocation.folder, merge_output=True, scratch=[folder]) as child:
                ending = child.finish(watch)
            if ending.status == Exit.BAD_INPUT:
                raise ending.as_error(invocation.executable)
            try:
                document = read_document(path)
            except TrackError as error:
                if ending.status != 0:  # the library leaves its JSON unclosed
                    return Stint(names, ending=ending)
                cause = str(error).removeprefix(f"{path}: ")
                raise TrackError(
                    f"{invocation.executable} wrote no usable results to {path}: {cause}"
                ) from None
        # If all went well, a line of its listing that got no row was no name.
        is_complete = ending.status == 0 or set(names) <= set(map(name_of, document.entries))
        return Stint(names, document.context, document.entries, is_complete, ending=ending)


def _without_numbers(text: str) -> str:
    return re.sub(r"[0-9]+", "0", text)

"""What each side would ask of the device, as clbench's --describe tells it without timing anything."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from clbench_track.errors import Exit
from clbench_track.model import Run
from clbench_track.output import tell
from clbench_track.read import to_run
from clbench_track.read.document import Document, FormatError
from clbench_track.runner.process import Ending
from clbench_track.runner.scrub import scrub
from clbench_track.runner.suite import Suite, ask


def shared_flags(suites: Sequence[Suite]) -> set[str]:
    """The flags that every suite lists in its help. None may go to one side alone."""
    # A program that does not know --help then lists its benchmarks, and does not run them.
    helps = ask([(suite, suite.command(None, "--help", "--benchmark_list_tests")) for suite in suites])
    shared = set.intersection(*(set(re.findall(r"--[\w-]+", ending.stdout)) for ending in helps))
    # Another program may mean something else by one of these words.
    return shared if shared >= {"--describe", "--no-ceilings", "--turns"} else set()


def describe(suites: Sequence[Suite]) -> list[Run] | None:
    """A run without times for each suite; None if one of them fails to give it."""
    tell("Comparing the work that the two sides give the device")
    commands = [(s, s.command(s.name_filter, "--describe", "--benchmark_format=json")) for s in suites]
    runs = []
    for suite, ending in zip(suites, ask(commands), strict=True):
        if not (run := _parse(suite, ending)):
            if ending.status != Exit.BAD_INPUT:  # bad usage is reported when the names are listed
                tell(f"Warning: {suite.executable} {ending.describe()} without describing its work.")
            return None
        runs.append(run)
    return runs


def _parse(suite: Suite, ending: Ending) -> Run | None:
    if ending.status not in (0, 1) or not (start := re.search(r'\{\s*"(context|cases)"', ending.stdout)):
        return None
    try:
        answer, _ = json.JSONDecoder().raw_decode(ending.stdout, start.start())
        # As first repetitions, namesakes stay rows of their own.
        entries = [{**case, "real_time": 0, "repetition_index": 0} for case in answer["cases"]]
        document = scrub(Document(dict(answer["context"]), entries, lambda _: 1), suite.flags)
        return to_run(Path(suite.executable), document)
    except (ValueError, LookupError, TypeError, FormatError):
        return None

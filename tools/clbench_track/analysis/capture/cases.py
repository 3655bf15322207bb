"""Turns a saved launch into a case file that has been replayed."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from clbench_track.analysis.capture.checks import fit_checks
from clbench_track.analysis.capture.choice import Choice
from clbench_track.results.case_file import ENDING, case_text
from clbench_track.storage.captures import CaptureFolder
from clbench_track.subjects.capture.arguments import Arguments, arguments_of
from clbench_track.subjects.capture.program import build_options, program_files
from clbench_track.subjects.capture.replay import Replay, replay, with_files
from clbench_track.subjects.capture.saved import RefusalError, Saved, decoded
from clbench_track.subjects.subject import Invocation

_TRIAL_NS = 10e9  # a slow kernel is repeated less
_FAILED = "# The replay of this launch failed, so --cases passes over it until its name ends in .case.toml.\n"


@dataclass(frozen=True)
class Outcome:
    choice: Choice
    path: Path | None = None  # None where it was not captured
    replay: Replay = field(default_factory=Replay)
    remarks: tuple[str, ...] = ()


def write_case(choice: Choice, folder: CaptureFolder, invocation: Invocation) -> Outcome:
    saved = choice.saved
    try:
        if refusal := saved.record.get("refusal"):
            raise RefusalError(decoded(refusal))
        program = program_files(saved)
        arguments = arguments_of(saved, b"\n".join(program.values()).decode("latin-1"))
        keys = _keys(saved, next(iter(program)), arguments)
    except RefusalError as error:
        return Outcome(choice, remarks=(str(error),))

    # With poison for its input, a kernel may never end.
    patient = replace(invocation, flags=(f"--timeout={120 + 20e-9 * (choice.time_ns or 0):.0f}",))
    hasty = replace(invocation, flags=(f"--timeout={20 + 20e-9 * (choice.time_ns or 5e9):.0f}",))

    def trial(repeats: int, against_itself: bool) -> Replay:
        repeats = max(min(repeats, int(_TRIAL_NS / (choice.time_ns or 1))), 1)
        reference = {"reference": saved.kernel} if against_itself else {}
        return replay(
            keys | reference, program, hasty, "--iterations=1", f"--benchmark_repetitions={repeats}"
        )

    result, remarks = fit_checks(arguments.arrays, trial, lambda: replay(keys, program, patient))
    if not (result.failure or result.is_verified or remarks):
        remarks.append("the launch changed no memory, so nothing shows that it ran")
    keys |= {"file": folder.add_program(program)} | ({"label": "; ".join(remarks)} if remarks else {})
    keys["arguments"] = keys.pop("arguments")
    text, stem = (
        case_text(with_files(keys, folder.add_data)),
        re.sub(r"\W", "_", saved.kernel, flags=re.ASCII)[:100],
    )
    if result.failure:
        return Outcome(
            choice, folder.add_text(stem, ".failed.toml", _FAILED + text), result, (result.failure,)
        )
    if saved.record["suffix"] == ".bin":
        remarks.append("its program is a binary, which runs only on this driver and cannot be edited")
    return Outcome(choice, folder.add_text(stem, ENDING, text), result, tuple(remarks))


def _keys(saved: Saved, file: str, arguments: Arguments) -> dict[str, Any]:
    ranges = {key: saved.record[key] for key in ("global", "local", "offset") if any(saved.record[key])}
    if 0 in saved.record["global"]:
        raise RefusalError("it was launched on no work-items")
    if any(side % group for side, group in zip(ranges["global"], ranges.get("local", ()), strict=False)):
        raise RefusalError("its work-groups are not all of one size")
    keys = {"file": file, "kernel": saved.kernel, "options": build_options(saved), **ranges, "private": True}
    keys |= {"memory": arguments.memory}
    return {key: value for key, value in keys.items() if value} | {"arguments": arguments.tables}

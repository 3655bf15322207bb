"""Asks each selected row what can be tuned in it."""

from collections import deque
from contextlib import suppress

from clbench_track.analysis.tune.crew import Crew
from clbench_track.analysis.tune.target import Target, target_from
from clbench_track.base.errors import TrackError
from clbench_track.base.groups import grouped
from clbench_track.base.names import short_name
from clbench_track.base.output import tell
from clbench_track.base.progress import step
from clbench_track.results.experiment import Aspect, identity
from clbench_track.results.model import Result
from clbench_track.results.writer import failed_entry
from clbench_track.subjects.worker import LostError, Message, Worker

_MOST_MEMORY = 0.8  # the share of it that the workers may hold together


def survey(crew: Crew, jobs: int | None, setting: Result, seconds: float) -> tuple[list[Target], bool]:
    """The rows that have something to tune, and whether any other failed. Sizes the crew to suit them."""
    crew.resize(jobs or crew.natural_size())
    descriptions = _describe(crew, seconds)
    broken = [each for each in descriptions if each.get("error_occurred")]
    for each in broken:
        tell(f"Warning: {short_name(each['name'])} fails, and is not tuned: {each['error_message']}")
    usable = [each for each in descriptions if each.get("tunables") and each not in broken]
    tunables = (tunable for each in usable for tunable in each["tunables"] if tunable.get("passed_over"))
    for file, name, words in dict.fromkeys((t["file"], t["name"], t["passed_over"]) for t in tunables):
        tell(f"Warning: {file}:{name} is not tried with {words}: only whole numbers can be tuned")
    experiment = identity(setting, Aspect.EXPERIMENT | Aspect.DRIVER)
    targets = [target for each in usable if (target := target_from(each, experiment)).space.tunables]
    if not targets:
        raise TrackError(f"nothing to tune: {_why_nothing(descriptions, usable)}")

    for kin in grouped(targets, lambda target: repr(target.kind)).values():
        for target in kin:
            target.kin = kin
    if crew.on_cpu and not jobs:  # there a build ends with a run
        largest = max(each.get("memory_share", 0) for each in usable)
        crew.resize(min(len(crew.workers), int(_MOST_MEMORY / max(largest, 1e-9))))
    return targets, bool(broken)


def _describe(crew: Crew, seconds: float) -> list[Message]:
    names = crew.greeting["cases"]
    waiting, found = deque(names), {}

    def work(worker: Worker) -> None:
        with suppress(IndexError):
            while name := waiting.popleft():
                try:
                    found[name] = crew.ask(worker, "describe", name, {}, seconds)
                except LostError as lost:
                    found[name] = failed_entry(name, f"the process {lost}")

    with step("Reading the tunables", len(names), fleeting=True) as show:
        crew.each(work, lambda: show(len(found)))
    return [found[name] for name in names]


def _why_nothing(descriptions: list[Message], usable: list[Message]) -> str:
    if usable:
        return "every tunable is fixed by --param, or lists only its default"
    if descriptions and all(each.get("error_occurred") or each.get("skipped") for each in descriptions):
        reasons = (f": {each['skip_message']}" for each in descriptions if each.get("skipped"))
        return f"no selected benchmark runs here{next(reasons, '')}"
    return (
        "no selected benchmark has a tunable that lists values, such as `#ifndef TILE  // tunable: 8 16 32`"
    )

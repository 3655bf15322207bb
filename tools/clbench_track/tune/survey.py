"""Asks each selected row what can be tuned in it."""

from collections import defaultdict, deque
from contextlib import suppress

from clbench_track.errors import TrackError
from clbench_track.experiment import Aspect, identity
from clbench_track.model import Run, short_name
from clbench_track.output import tell
from clbench_track.runner.progress import step
from clbench_track.tune.crew import Crew
from clbench_track.tune.subject import Subject, subject_from
from clbench_track.tune.worker import LostError, Message, Worker

_MOST_MEMORY = 0.8  # the share of it that the workers may hold together


def survey(crew: Crew, jobs: int | None, setting: Run, seconds: float) -> tuple[list[Subject], bool]:
    """The rows that have something to tune, and whether any other failed. Sizes the crew to suit them."""
    crew.resize(jobs or crew.natural_size())
    descriptions = _describe(crew, seconds)
    broken = [each for each in descriptions if each.get("error_occurred")]
    for each in broken:
        tell(f"Warning: {short_name(each['name'])} fails, and is not tuned: {each['error_message']}")
    usable = [each for each in descriptions if each.get("tunables") and each not in broken]
    experiment = identity(setting, Aspect.EXPERIMENT | Aspect.DRIVER)
    subjects = [subject for each in usable if (subject := subject_from(each, experiment)).space.tunables]
    if not subjects:
        raise TrackError(f"nothing to tune: {_why_nothing(descriptions, usable)}")

    kinds = defaultdict(list)
    for subject in subjects:
        kinds[repr(subject.kind)].append(subject)
        subject.kin = kinds[repr(subject.kind)]
    if crew.on_cpu and not jobs:  # there a build ends with a run
        largest = max(each["memory_share"] for each in usable)
        crew.resize(min(len(crew.workers), int(_MOST_MEMORY / max(largest, 1e-9))))
    return subjects, bool(broken)


def _describe(crew: Crew, seconds: float) -> list[Message]:
    names = crew.greeting["names"]
    waiting, found = deque(names), {}

    def work(worker: Worker) -> None:
        with suppress(IndexError):
            while name := waiting.popleft():
                try:
                    found[name] = worker.ask("describe", name, {}, seconds)
                except LostError as lost:
                    found[name] = {"name": name, "error_occurred": True, "error_message": lost.cause}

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

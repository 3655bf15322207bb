"""A whole tuning: the search, its confirmation, and what that changes in the file."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from clbench_track.analysis.compare.verdicts import Judgement, Verdict
from clbench_track.analysis.tune.attempts import Examiner
from clbench_track.analysis.tune.confirm import confirm, entry_for, is_gain
from clbench_track.analysis.tune.course import Budget, find_winners
from clbench_track.analysis.tune.crew import Crew
from clbench_track.analysis.tune.log import AttemptLog
from clbench_track.analysis.tune.space import Candidate
from clbench_track.analysis.tune.survey import survey
from clbench_track.analysis.tune.target import Attempt, Fate, Target
from clbench_track.base.errors import TrackError
from clbench_track.base.names import short_name, slug
from clbench_track.base.output import require_writable, tell
from clbench_track.base.units import count
from clbench_track.results import params_file
from clbench_track.results.document import Document
from clbench_track.results.model import Result
from clbench_track.results.read.files import to_result
from clbench_track.subjects.subject import Invocation


@dataclass(frozen=True)
class Settings:
    output: Path  # a file, or a folder with one for each model
    seconds: float
    threshold: float
    jobs: int | None
    timeout: float | None
    restart: bool


@dataclass(frozen=True)
class Tuning:
    targets: Sequence[Target]
    winners: Mapping[Target, Candidate]
    judgements: Mapping[Target, Judgement]
    earlier: Mapping[Target, Candidate]  # the values that the file held
    changes: Mapping[str, params_file.TunedRow | None]  # by row; None removes it
    output: Path
    has_failed: bool  # a row fails with its defaults


def tune(invocation: Invocation, settings: Settings) -> Tuning:
    start = time.monotonic()
    with closing(Crew(invocation)) as crew:
        machine = to_result(Document(crew.greeting["context"], []), invocation.executable)
        output = _output_file(settings.output, machine.model)
        written = params_file.read_models(output).get(machine.model, {})
        targets, broken = survey(crew, settings.jobs, machine, invocation.stall_limit)
        rows, workers = count(len(targets), "benchmark"), count(len(crew.workers), "worker")
        tell(f"Tuning {rows} on {machine.device}, with {workers}")
        log = AttemptLog(output.with_suffix(".trials.jsonl"))
        for target in targets if settings.restart else ():
            log.forget(target)
        if recalled := log.recall(targets):
            tell(f"Resuming after {count(recalled, 'attempt')} in {log.path}; --restart would start afresh")
        earlier = {
            target: target.space.candidate(entry["values"])
            for target in targets
            if (entry := written.get(short_name(target.name)))
        }
        for target, candidate in earlier.items():
            target.retry(candidate)
        budget = Budget(start, settings.seconds, targets)
        winners = find_winners(
            targets, Examiner(crew, log, settings.timeout, invocation.stall_limit), earlier, budget
        )

    if winners:
        tell(f"Confirming {count(len(winners), 'winner')} against the defaults, in fresh processes")
    judgements = confirm(invocation, machine.model, winners, settings.threshold, budget.seconds_to_confirm())
    for target, judgement in judgements.items():
        if judgement.verdict is Verdict.FAILED:
            log.add(target, Attempt(winners[target], Fate.WRONG, judgement.reason))
    changes = dict(_changes(winners, judgements, earlier, machine))
    params_file.update(output, machine.model, changes)
    defaults = filter(None, (target.default_attempt() for target in targets))
    has_failed = broken or any(default.fate.is_fault for default in defaults)
    return Tuning(targets, winners, judgements, earlier, changes, output, has_failed)


def _output_file(given: Path, model: str) -> Path:
    path = given / f"{slug(model) or 'device'}.json" if given.is_dir() else given
    if str(path) == "-" or (path.exists() and not path.is_file()):
        raise TrackError(f"-o {path}: tune needs an ordinary file, which it can read and add to")
    require_writable(path.parent)
    return path


def _changes(
    winners: Mapping[Target, Candidate],
    judgements: Mapping[Target, Judgement],
    earlier: Mapping[Target, Candidate],
    machine: Result,
) -> Iterator[tuple[str, params_file.TunedRow | None]]:
    """Earlier values give way only to what has been set against them, or if their results are wrong."""
    for target in {**earlier, **winners}:
        old, judgement = earlier.get(target), judgements.get(target)
        if old and (old not in target.tried() or target.has_met(old, Fate.UNTESTED)):
            continue
        lost = judgement.verdict in (Verdict.SAME, Verdict.SLOWER) if judgement else not target.lacks_time()
        if judgement and is_gain(target, judgement):
            yield short_name(target.name), entry_for(target, winners[target], judgement, machine)
        elif old and target.times() and (target.has_met(old, Fate.WRONG) or (lost and old in target.times())):
            yield short_name(target.name), None

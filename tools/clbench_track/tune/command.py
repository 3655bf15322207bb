"""`tune`."""

import argparse
import shlex
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from clbench_track import options
from clbench_track.ab.descriptions import shared_flags
from clbench_track.compare.verdicts import Judgement, Verdict
from clbench_track.errors import Exit, TrackError
from clbench_track.model import Run, short_name
from clbench_track.output import tell, write_output
from clbench_track.read import to_run
from clbench_track.read.document import Document
from clbench_track.record import store
from clbench_track.runner.arguments import add_run_arguments, make_suite
from clbench_track.runner.project import prepare
from clbench_track.runner.state import exclusive_machine
from clbench_track.runner.suite import Suite
from clbench_track.tune import params_file, summary
from clbench_track.tune.attempts import Examiner
from clbench_track.tune.confirm import confirm, entry_for
from clbench_track.tune.course import Budget, find_winners
from clbench_track.tune.crew import Crew
from clbench_track.tune.journal import Journal
from clbench_track.tune.space import Candidate
from clbench_track.tune.subject import Attempt, Fate, Subject
from clbench_track.tune.survey import survey
from clbench_track.units import count

_REFUSED = {
    "--params": "it starts from the values in the file of -o",
    "--no-verify": "a wrong kernel is often the fastest",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        metavar="TIME",
        type=options.duration,
        default=300.0,
        help="time to search and confirm (5m)",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="PATH",
        type=Path,
        default=Path("tuned.json"),
        help="the file for --params, or a folder with one for each model (tuned.json)",
    )
    parser.add_argument(
        "--threshold",
        metavar="PERCENT",
        type=options.percent,
        default=0.02,
        help="the smallest gain worth keeping (2)",
    )
    parser.add_argument(
        "--jobs",
        metavar="N",
        type=options.positive_integer,
        help="processes that compile at once (by the cores)",
    )
    parser.add_argument("--restart", action="store_true", help="set aside what earlier tunings have tried")
    parser.add_argument("--executable", metavar="FILE", help="run this instead of building the project")
    add_run_arguments(parser, device_help="as for clbench")


def run(args: argparse.Namespace) -> int:
    for flag in args.flags:
        if why := _REFUSED.get(name := flag.partition("=")[0].replace("_", "-")):
            raise TrackError(f"tune cannot pass on {name}: {why}")
    suite = make_suite(Path(), args)
    with exclusive_machine():
        suite = replace(suite, executable=prepare(args)[0])
        if "--serve" not in shared_flags([suite]):
            raise TrackError(
                f"{suite.executable} has no --serve; only a program on clbench's harness can be tuned"
            )
        return _tune(suite, args)


def _tune(suite: Suite, args: argparse.Namespace) -> Exit:
    start = time.monotonic()
    with closing(Crew(suite)) as crew:
        setting = to_run(suite.executable, Document(crew.greeting["context"], [], lambda _: 1))
        output = _output_file(args.output, setting.model)
        written = params_file.read_models(output).get(setting.model, {})
        subjects, broken = survey(crew, args.jobs, setting, suite.stall_limit)
        rows, workers = count(len(subjects), "benchmark"), count(len(crew.workers), "worker")
        tell(f"Tuning {rows} on {setting.device}, with {workers}")
        journal = Journal(output.with_suffix(".trials.jsonl"))
        for subject in subjects if args.restart else ():
            journal.forget(subject)
        if recalled := journal.recall(subjects):
            tell(
                f"Resuming after {count(recalled, 'attempt')} in {journal.path}; --restart would start afresh"
            )
        earlier = {
            subject: subject.space.candidate(entry["values"])
            for subject in subjects
            if (entry := written.get(short_name(subject.name)))
        }
        for subject, candidate in earlier.items():
            subject.retry(candidate)
        budget = Budget(start, args.budget, subjects)
        winners = find_winners(
            subjects, Examiner(crew, journal, args.timeout, suite.stall_limit), earlier, budget
        )

    if winners:
        tell(f"Confirming {count(len(winners), 'winner')} against the defaults, in fresh processes")
    judgements = confirm(suite, setting.model, winners, args.threshold, budget.seconds_to_confirm())
    for subject, judgement in judgements.items():
        if judgement.verdict is Verdict.FAILED:
            journal.add(subject, Attempt(winners[subject], Fate.WRONG, judgement.reason))
    changes = dict(_changes(winners, judgements, earlier, setting))
    params_file.update(output, setting.model, changes)
    closing_lines = [*_on_earlier(earlier, changes, output), *_closing(subjects, judgements, changes, output)]
    write_output(summary.render(subjects, winners, judgements, closing_lines))
    defaults = filter(None, (subject.default_attempt() for subject in subjects))
    return Exit.REGRESSION if broken or any(default.fate.is_fault for default in defaults) else Exit.OK


def _output_file(given: Path, model: str) -> Path:
    path = given / f"{store.slug(model) or 'device'}.json" if given.is_dir() else given
    if str(path) == "-" or (path.exists() and not path.is_file()):
        raise TrackError(f"-o {path}: tune needs an ordinary file, which it can read and add to")
    store.require_writable(path.parent)
    return path


def _changes(
    winners: Mapping[Subject, Candidate],
    judgements: Mapping[Subject, Judgement],
    earlier: Mapping[Subject, Candidate],
    setting: Run,
) -> Iterator[tuple[str, params_file.Entry | None]]:
    """Earlier values give way only to what has been set against them, or if their results are wrong."""
    for subject in {**earlier, **winners}:
        old, judgement = earlier.get(subject), judgements.get(subject)
        if old and (old not in subject.tried() or subject.has_met(old, Fate.UNTESTED)):
            continue
        lost = judgement.verdict in (Verdict.SAME, Verdict.SLOWER) if judgement else not subject.lacks_time()
        if judgement and judgement.verdict is Verdict.FASTER:
            yield short_name(subject.name), entry_for(subject, winners[subject], judgement, setting)
        elif (
            old
            and subject.times()
            and (subject.has_met(old, Fate.WRONG) or (lost and old in subject.times()))
        ):
            yield short_name(subject.name), None


def _on_earlier(
    earlier: Mapping[Subject, Candidate], changes: Mapping[str, params_file.Entry | None], output: Path
) -> Iterator[str]:
    for subject, old in earlier.items():
        name = short_name(subject.name)
        if changes.get(name, {}) is None:
            why = (
                "its values give wrong results"
                if subject.has_met(old, Fate.WRONG)
                else "the defaults are now as good"
            )
            yield f"Removed from {output}, as {why}: {name}."
        elif name not in changes and old in subject.tried() and old not in subject.times():
            yield f"Warning: {output} keeps the values of {name}, which could not be timed."


def _closing(
    subjects: Sequence[Subject],
    judgements: Mapping[Subject, Judgement],
    changes: Mapping[str, params_file.Entry | None],
    output: Path,
) -> Iterator[str]:
    undecided = any(each.verdict in (Verdict.INCONCLUSIVE, Verdict.FAILED) for each in judgements.values())
    undecided |= any(subject.with_fate(Fate.UNTESTED) for subject in subjects)
    timed = [subject for subject in subjects if subject.times() or not subject.attempts]
    if undecided or any(len(subject.tried()) < subject.space.size for subject in timed):
        yield "The same command would go on from here."
    if tuned := sum(entry is not None for entry in changes.values()):
        yield f"Wrote {count(tuned, 'row')} to {output}. To use them, add {shlex.quote(f'--params={output}')}"
    elif undecided or any(subject.lacks_time() for subject in timed):
        yield "Nothing was confirmed to be better than the defaults, so no values were written."
    else:
        yield "Nothing is better than the defaults, so no values were written."

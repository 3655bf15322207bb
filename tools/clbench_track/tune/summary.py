"""What the tuning found, for a person."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from clbench_track.compare.verdicts import Judgement, Verdict
from clbench_track.model import short_name
from clbench_track.terminal import TableRow, Terminal
from clbench_track.tune.confirm import speedups
from clbench_track.tune.space import Candidate, as_text
from clbench_track.tune.subject import Fate, Subject
from clbench_track.units import count, format_time

_HEADER = ("Benchmark", "Default", "Tuned", "Speed-up", "Interval", "Tried", "Outcome")
_TEXT_COLUMNS = (0, 6)
_OUTCOMES = {
    Verdict.FASTER: ("tuned", "green"),
    Verdict.INCONCLUSIVE: ("not confirmed", "yellow"),
    Verdict.SAME: ("nothing better", ""),
    Verdict.SLOWER: ("nothing better", ""),
}
_FAULTS = {
    Fate.WRONG: "failed",
    Fate.UNBUILT: "failed to build",
    Fate.CRASHED: "crashed",
    Fate.HUNG: "hung, or took far too long",
    Fate.UNTESTED: "went untested, for a signal or --timeout",
}


def render(
    subjects: Sequence[Subject],
    winners: Mapping[Subject, Candidate],
    judgements: Mapping[Subject, Judgement],
    closing: Sequence[str],
) -> str:
    terminal = Terminal.detect()
    rows = [_row(subject, winners.get(subject), judgements.get(subject)) for subject in subjects]
    lines = [*terminal.table(_HEADER, rows, _TEXT_COLUMNS), ""]
    for sentence in (*_rejections(subjects), *closing):
        lines += terminal.paragraph(sentence, "yellow" if sentence.startswith("Warning") else "")
    return "\n".join(lines) + "\n"


def _row(subject: Subject, winner: Candidate | None, judgement: Judgement | None) -> TableRow:
    name, default = short_name(subject.name), subject.default_attempt()
    tried = f"{len({attempt.candidate for attempt in subject.attempts})} of {subject.space.size}"
    if default is None or default.fate is not Fate.TIMED:
        if default is None:
            return TableRow((name, "", "", "", "", tried, "out of time"), "yellow")
        outcome, style = ("FAILED", "red") if default.fate.is_fault else ("skipped", "dim")
        return TableRow(
            (name, "", "", "", "", "", outcome), style, (f"with its defaults: {default.message}",)
        )
    if winner is None or judgement is None:
        outcome = "out of time" if subject.lacks_time() else "nothing better"
        return TableRow((name, format_time(default.time_ns), "", "", "", tried, outcome))

    values = as_text(subject.space.values(winner))
    if judgement.change is None:
        return TableRow((name, "", "", "", "", tried, "rejected"), "red", (values, judgement.reason))
    speedup, least, most = speedups(judgement)
    outcome, style = _OUTCOMES[judgement.verdict]
    times = (format_time(time or 0) for time in (judgement.base_ns, judgement.new_ns))
    cells = (name, *times, f"{speedup:.2f}×", f"{least:.2f} to {most:.2f}", tried, outcome)
    if judgement.verdict is not Verdict.FASTER:
        return TableRow(cells, style)
    checks = [a.message for row in subject.kin for a in row.with_fate(Fate.CHECKED) if a.candidate == winner]
    return TableRow(cells, style, (f"{values}; {checks[-1]}",))


def _rejections(subjects: Sequence[Subject]) -> Iterator[str]:
    attempts = [
        (row, each) for row in subjects for each in row.attempts if each.candidate != row.space.default
    ]
    if refused := [each.message.split(": ", 1)[-1] for _, each in attempts if each.fate is Fate.REFUSED]:
        reason = Counter(refused).most_common(1)[0][0].partition("\n")[0]
        yield f"The kernel or the device refused {count(len(refused), 'candidate')}, most often: {reason}"
    for fate, verb in _FAULTS.items():
        if faults := [(row, each) for row, each in attempts if each.fate is fate]:
            row, first = faults[0]
            yield (
                f"Warning: {count(len(faults), 'candidate')} {verb}, such as"
                f" {as_text(row.space.values(first.candidate))} for {short_name(row.name)}: {first.message}"
            )

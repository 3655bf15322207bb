"""What the tuning found, for a person."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from clbench_track.analysis.compare.verdicts import Judgement, Verdict
from clbench_track.analysis.tune.confirm import is_gain, speedups
from clbench_track.analysis.tune.space import Candidate, values_text
from clbench_track.analysis.tune.target import Fate, Target
from clbench_track.analysis.tune.tuning import Tuning
from clbench_track.base.names import short_name
from clbench_track.base.terminal import TableRow, Terminal
from clbench_track.base.units import count, format_time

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


def render(tuning: Tuning) -> str:
    terminal = Terminal.detect()
    rows = [
        _row(target, tuning.winners.get(target), tuning.judgements.get(target)) for target in tuning.targets
    ]
    lines = [*terminal.table(_HEADER, rows, _TEXT_COLUMNS), ""]
    for sentence in (*_rejections(tuning.targets), *_on_earlier(tuning), *_closing(tuning)):
        lines += terminal.paragraph(sentence, "yellow" if sentence.startswith("Warning") else "")
    return "\n".join(lines) + "\n"


def _row(target: Target, winner: Candidate | None, judgement: Judgement | None) -> TableRow:
    name, default = short_name(target.name), target.default_attempt()
    tried = f"{len({attempt.candidate for attempt in target.attempts})} of {target.space.size}"
    if winner and judgement and target.lacks_default() and is_gain(target, judgement):
        time = format_time(judgement.new_ns or 0)
        return TableRow((name, "skipped", time, "", "", tried, "tuned"), "green", _remarks(target, winner))
    if default is None or default.fate is not Fate.TIMED:
        if default is None:
            return TableRow((name, "", "", "", "", tried, "out of time"), "yellow")
        outcome, style = ("FAILED", "red") if default.fate.is_fault else ("skipped", "dim")
        return TableRow(
            (name, "", "", "", "", "", outcome), style, (f"with its defaults: {default.message}",)
        )
    if winner is None or judgement is None:
        outcome = "out of time" if target.lacks_time() else "nothing better"
        return TableRow((name, format_time(default.time_ns), "", "", "", tried, outcome))

    values = values_text(target.space.values(winner))
    if judgement.change is None:
        return TableRow((name, "", "", "", "", tried, "rejected"), "red", (values, judgement.reason))
    speedup, least, most = speedups(judgement)
    outcome, style = _OUTCOMES[judgement.verdict]
    times = (format_time(time or 0) for time in (judgement.base_ns, judgement.new_ns))
    cells = (name, *times, f"{speedup:.2f}×", f"{least:.2f} to {most:.2f}", tried, outcome)
    if judgement.verdict is not Verdict.FASTER:
        return TableRow(cells, style)
    return TableRow(cells, style, _remarks(target, winner))


def _remarks(target: Target, winner: Candidate) -> tuple[str, ...]:
    values = target.space.values(winner)
    checks = [a.message for row in target.kin for a in row.with_fate(Fate.CHECKED) if a.candidate == winner]
    return (f"{values_text(values)}; {checks[-1]}", *_for_the_application(target, winner))


def _for_the_application(target: Target, winner: Candidate) -> Iterator[str]:
    """A case file stands for a launch in a program, which cannot read --params."""
    if not target.case_file:
        return
    values, defaults = target.space.values(winner), target.space.values(target.space.default)
    changed = {file: own for file, own in values.items() if own != defaults.get(file)}
    group = changed.pop(target.case_file, None)
    if macros := " ".join(f"-D{name}={value}" for own in changed.values() for name, value in own.items()):
        yield f"in your program, build it with {macros}"
    if group:
        sides = ", ".join(f"{name[-1]} = {max(side, 1)}" for name, side in group.items())
        yield f"in your program, launch it with a local size of {sides if any(group.values()) else 'NULL'}"


def _rejections(targets: Sequence[Target]) -> Iterator[str]:
    attempts = [
        (row, each) for row in targets for each in row.attempts if each.candidate != row.space.default
    ]
    if refused := [each.message.split(": ", 1)[-1] for _, each in attempts if each.fate is Fate.REFUSED]:
        reason = Counter(refused).most_common(1)[0][0].partition("\n")[0]
        yield f"The kernel or the device refused {count(len(refused), 'candidate')}, most often: {reason}"
    for fate, verb in _FAULTS.items():
        if faults := [(row, each) for row, each in attempts if each.fate is fate]:
            row, first = faults[0]
            values = values_text(row.space.values(first.candidate))
            yield (
                f"Warning: {count(len(faults), 'candidate')} {verb}, such as"
                f" {values} for {short_name(row.name)}: {first.message}"
            )


def _on_earlier(tuning: Tuning) -> Iterator[str]:
    changes, output = tuning.changes, tuning.output
    for target, old in tuning.earlier.items():
        name = short_name(target.name)
        if changes.get(name, {}) is None:
            why = (
                "its values give wrong results"
                if target.has_met(old, Fate.WRONG)
                else "the defaults are now as good"
            )
            yield f"Removed from {output}, as {why}: {name}."
        elif name not in changes and old in target.tried() and old not in target.times():
            yield f"Warning: {output} keeps the values of {name}, which could not be timed."


def _closing(tuning: Tuning) -> Iterator[str]:
    targets, output = tuning.targets, tuning.output
    undecided = any(
        each.verdict in (Verdict.INCONCLUSIVE, Verdict.FAILED) for each in tuning.judgements.values()
    )
    undecided |= any(target.with_fate(Fate.UNTESTED) for target in targets)
    timed = [target for target in targets if target.times() or not target.attempts]
    if undecided or any(len(target.tried()) < target.space.size for target in timed):
        yield "The same command would go on from here."
    if tuned := sum(entry is not None for entry in tuning.changes.values()):
        yield f"Wrote {count(tuned, 'row')} to {output}. To use them, add {shlex.quote(f'--params={output}')}"
    elif undecided or any(target.lacks_time() for target in timed):
        yield "Nothing was confirmed to be better than the defaults, so no values were written."
    else:
        yield "Nothing is better than the defaults, so no values were written."

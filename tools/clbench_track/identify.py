"""Settles what a single file cannot: which machine, program and command each of many runs belongs to."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from clbench_track.config import Config
from clbench_track.experiment import Aspect, identity
from clbench_track.model import Run, model_of

_Group = Sequence[Run]  # runs of one state of the code
_Path = tuple[str, ...]

_FEWEST_TO_VARY = 5  # states of the code, before a key that differs in each is taken to say nothing


def identify_sides(base: _Group, new: _Group, config: Config) -> list[list[Run]]:
    sides = [[_configured(run, config) for run in side] for side in (base, new)]
    settled = _together(sides)
    return [[settled[run] for run in side] for side in sides]


def identify(runs: Iterable[Run], config: Config) -> list[Run]:
    """For runs of any number of commits. Those that name none are grouped by their day."""
    runs = [_configured(run, config) for run in runs]
    groups: dict[Hashable, list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.commit or (run.date and run.date.date())].append(run)
    settled = _together(list(groups.values()))
    return [settled[run] for run in runs]


def _configured(run: Run, config: Config) -> Run:
    """Applies `commit_key`, `device_keys` and `[devices]`."""
    context = dict(run.context)
    if config.commit_key in context:
        context["commit"] = context.pop(config.commit_key)
    if device := ", ".join(filter(None, map(context.get, config.device_keys))):
        context |= {"device": device, "board": "", "model": model_of(device)}
    names = [model_of(context.get(key, "")) for key in ("model", "board", "device")] * bool(config.devices)
    known = {model_of(name): model_of(model) for name, model in config.devices.items()}
    context |= next(({"model": known[name]} for name in names if name in known), {})
    return replace(run, context=context)


def _together(groups: Sequence[_Group]) -> dict[Run, Run]:
    runs = [run for group in groups for run in group]
    processor, commands, noise = _only_processor(runs), _commands_now(runs), _varying_keys(groups)
    programs = _programs(groups)
    namesakes = {name for group in groups for name in _namesakes(group, programs)}

    def settled(run: Run) -> Run:
        context = processor | {key: value for key, value in run.context.items() if key not in noise}
        if (command := context.get("command_id")) in commands:
            context["command_id"] = commands[command]
        if not (program := programs[run]) or namesakes.isdisjoint(run.rows):
            return replace(run, context=context)
        rows = {f"{name} ({program})" if name in namesakes else name: row for name, row in run.rows.items()}
        return replace(run, context=context, rows=rows)

    return {run: settled(run) for run in runs}


def _only_processor(runs: Sequence[Run]) -> dict[str, str]:
    """A file that does not describe its processor, as a CSV does not, had the one that the others name."""
    facts = {fact for run in runs for fact in identity(run, Aspect.PROCESSOR)}
    values = Counter(key for key, _ in facts)
    return {key: value for key, value in facts if values[key] == 1}


def _commands_now(runs: Sequence[Run]) -> dict[str | None, str]:
    """Old files knew a command less exactly. Their series goes on as the first one that fits it."""
    exact = [run.context for run in runs if run.context.keys() >= {"former_command_id", "command_id"}]
    latest_first = sorted(exact, key=lambda context: context.get("date", ""), reverse=True)
    return {context["former_command_id"]: context["command_id"] for context in latest_first}


def _varying_keys(groups: Sequence[_Group]) -> set[str]:
    """A suite's own keys that differ for every commit, such as the path of its output, explain no change."""
    if len(groups) < _FEWEST_TO_VARY:
        return set()
    facts = {fact for group in groups for fact in identity(group[0], Aspect.OTHER)}
    values = Counter(key for key, _ in facts)
    return {key for key, count in values.items() if count == len(groups)} - {"device"}


def _programs(groups: Sequence[_Group]) -> dict[Run, str]:
    """Each run's executable, by the shortest end of its path that tells it from the others in its group.

    A folder counts only if another group has it too, since a build's folder may differ for every process.
    """
    texts = {
        run: run.context.get("executable") or run.context.get("program", "") for g in groups for run in g
    }
    parts = {text: PureWindowsPath(text).parts for text in set(texts.values())}  # it takes either slash
    paths = [{parts[texts[run]] for run in group} for group in groups]
    groups_with = Counter(end for own in paths for end in {end for path in own for end in _ends(path)})
    telling = set()
    for own in paths:
        paths_with = Counter(end for path in own for end in _ends(path))
        telling |= {next((end for end in _ends(path) if paths_with[end] == 1), path) for path in own}

    def name(path: _Path) -> str:
        ends = [end for end in _ends(path) if len(end) == 1 or (end in telling and groups_with[end] > 1)]
        return "/".join(ends[-1]) if ends else ""

    names = {text: name(path) for text, path in parts.items()}
    return {run: names[text] for run, text in texts.items()}


def _ends(path: _Path) -> list[_Path]:
    return [path[-length:] for length in range(1, len(path) + 1)]


def _namesakes(group: _Group, programs: dict[Run, str]) -> list[str]:
    """The benchmarks' names that several programs have on one device."""
    if len({programs[run] for run in group} - {""}) < 2:
        return []
    uses = {(name, run.model, programs[run]) for run in group if programs[run] for name in run.rows}
    return [name for (name, _), count in Counter(use[:2] for use in uses).items() if count > 1]

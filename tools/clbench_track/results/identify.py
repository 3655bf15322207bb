"""Settles what a single file cannot: which machine, program and command each of many results belongs to."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from clbench_track.base.config import Config
from clbench_track.results.experiment import Aspect, identity
from clbench_track.results.model import Result, model_of

_Group = Sequence[Result]  # results of one state of the code
_Path = tuple[str, ...]

_FEWEST_TO_VARY = 5  # states of the code, before a key that differs in each is taken to say nothing


def identify_sides(base: _Group, new: _Group, config: Config) -> list[list[Result]]:
    sides = [[_configured(result, config) for result in side] for side in (base, new)]
    settled = _together(sides)
    return [[settled[result] for result in side] for side in sides]


def identify(results: Iterable[Result], config: Config) -> list[Result]:
    """For results of any number of commits. Those that name none are grouped by their day."""
    results = [_configured(result, config) for result in results]
    groups: dict[Hashable, list[Result]] = defaultdict(list)
    for result in results:
        groups[result.commit or (result.date and result.date.date())].append(result)
    settled = _together(list(groups.values()))
    return [settled[result] for result in results]


def _configured(result: Result, config: Config) -> Result:
    """Applies `commit_key`, `device_keys` and `[devices]`."""
    context = dict(result.context)
    if config.commit_key in context:
        context["commit"] = context.pop(config.commit_key)
    if device := ", ".join(filter(None, map(context.get, config.device_keys))):
        context |= {"device": device, "board": "", "model": model_of(device)}
    names = [model_of(context.get(key, "")) for key in ("model", "board", "device")] * bool(config.devices)
    known = {model_of(name): model_of(model) for name, model in config.devices.items()}
    context |= next(({"model": known[name]} for name in names if name in known), {})
    return replace(result, context=context)


def _together(groups: Sequence[_Group]) -> dict[Result, Result]:
    results = [result for group in groups for result in group]
    processor, commands, noise = _only_processor(results), _commands_now(results), _varying_keys(groups)
    programs = _programs(groups)
    namesakes = {name for group in groups for name in _namesakes(group, programs)}

    def settled(result: Result) -> Result:
        context = processor | {key: value for key, value in result.context.items() if key not in noise}
        if (command := context.get("command_id")) in commands:
            context["command_id"] = commands[command]
        if not (program := programs[result]) or namesakes.isdisjoint(result.rows):
            return replace(result, context=context)
        rows = {
            f"{name} ({program})" if name in namesakes else name: row for name, row in result.rows.items()
        }
        return replace(result, context=context, rows=rows)

    return {result: settled(result) for result in results}


def _only_processor(results: Sequence[Result]) -> dict[str, str]:
    """A file that does not describe its processor, as a CSV does not, had the one that the others name."""
    facts = {fact for result in results for fact in identity(result, Aspect.PROCESSOR)}
    values = Counter(key for key, _ in facts)
    return {key: value for key, value in facts if values[key] == 1}


def _commands_now(results: Sequence[Result]) -> dict[str | None, str]:
    """Old files knew a command less exactly. Their series goes on as the first one that fits it."""
    exact = [
        result.context for result in results if result.context.keys() >= {"former_command_id", "command_id"}
    ]
    latest_first = sorted(exact, key=lambda context: context.get("date", ""), reverse=True)
    return {context["former_command_id"]: context["command_id"] for context in latest_first}


def _varying_keys(groups: Sequence[_Group]) -> set[str]:
    """A suite's own keys that differ for every commit, such as the path of its output, explain no change."""
    if len(groups) < _FEWEST_TO_VARY:
        return set()
    facts = {fact for group in groups for fact in identity(group[0], Aspect.OTHER)}
    values = Counter(key for key, _ in facts)
    return {key for key, count in values.items() if count == len(groups)} - {"device"}


def _programs(groups: Sequence[_Group]) -> dict[Result, str]:
    """Each result's executable, by the shortest end of its path that tells it from the others in its group.

    A folder counts only if another group has it too, since a build's folder may differ for every process.
    """
    texts = {
        result: result.context.get("executable") or result.context.get("program", "")
        for g in groups
        for result in g
    }
    parts = {text: PureWindowsPath(text).parts for text in set(texts.values())}  # it takes either slash
    paths = [{parts[texts[result]] for result in group} for group in groups]
    groups_with = Counter(end for own in paths for end in {end for path in own for end in _ends(path)})
    telling = set()
    for own in paths:
        paths_with = Counter(end for path in own for end in _ends(path))
        telling |= {next((end for end in _ends(path) if paths_with[end] == 1), path) for path in own}

    def name(path: _Path) -> str:
        ends = [end for end in _ends(path) if len(end) == 1 or (end in telling and groups_with[end] > 1)]
        return "/".join(ends[-1]) if ends else ""

    names = {text: name(path) for text, path in parts.items()}
    return {result: names[text] for result, text in texts.items()}


def _ends(path: _Path) -> list[_Path]:
    return [path[-length:] for length in range(1, len(path) + 1)]


def _namesakes(group: _Group, programs: dict[Result, str]) -> list[str]:
    """The benchmarks' names that several programs have on one device."""
    if len({programs[result] for result in group} - {""}) < 2:
        return []
    uses = {
        (name, result.model, programs[result]) for result in group if programs[result] for name in result.rows
    }
    return [name for (name, _), count in Counter(use[:2] for use in uses).items() if count > 1]

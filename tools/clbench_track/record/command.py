"""`record`."""

import argparse
import hashlib
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from clbench_track import options
from clbench_track.compare.intervals import USUAL_RUNS
from clbench_track.config import FILE_NAME, find_config, load_config
from clbench_track.errors import Exit, TrackError
from clbench_track.git import has_edits, repository_of, try_git
from clbench_track.output import tell, write_output
from clbench_track.record import store
from clbench_track.runner.arguments import add_run_arguments, make_suite
from clbench_track.runner.build import build, is_executable
from clbench_track.runner.measure import Measurer
from clbench_track.runner.progress import step
from clbench_track.runner.state import exclusive_machine
from clbench_track.runner.suite import Suite

_CHECKOUT_CONFIG = Path(__file__).resolve().parents[3] / FILE_NAME


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--runs",
        metavar="N",
        type=options.positive_integer,
        default=USUAL_RUNS,
        help=f"how many processes to run ({USUAL_RUNS})",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        default=Path("results"),
        help="the results folder (results)",
    )
    parser.add_argument("--executable", metavar="FILE", help="run this instead of building the project")
    parser.add_argument("--label", metavar="TEXT", help="a name for these runs in comparisons and reports")
    add_run_arguments(parser, device_help="as for clbench, or `all` for every device")


def run(args: argparse.Namespace) -> int:
    if args.label is not None:
        args.flags.append(f"--label={args.label}")
    suite = make_suite(Path(), args)
    store.require_writable(args.output)
    with exclusive_machine():
        executable, commit = _prepare(args)
        suite = replace(suite, executable=executable)
        if suite.device != "all":
            return _record(suite, commit, args.runs, args.output)
        statuses = []
        for device in suite.list_devices():
            tell(f"Device {device['index']}: {device.get('name')}")
            try:
                statuses.append(
                    _record(replace(suite, device=device["index"]), commit, args.runs, args.output)
                )
            except TrackError as error:  # one broken driver must not cost the other devices their results
                tell(f"Device {device['index']} was not recorded: {error}")
                statuses.append(Exit.BAD_INPUT)
        return max(statuses)


def _prepare(args: argparse.Namespace) -> tuple[Path, str]:
    """The executable and, if we built it, the commit of the project."""
    if args.executable:
        found = args.executable if is_executable(Path(args.executable)) else shutil.which(args.executable)
        if not found:
            raise TrackError(f"{args.executable} is not an executable file")
        return Path(found), ""
    config = find_config(args.config)
    if config.path is None and _CHECKOUT_CONFIG.is_file():
        config = load_config(_CHECKOUT_CONFIG)
    if config.executable:
        return build(config, config.folder, "the project"), _commit_of(config.folder)
    if installed := shutil.which("clbench"):
        return Path(installed), ""
    raise TrackError(
        f"nothing to run: give --executable=FILE, or set `build` and `executable` in {FILE_NAME}"
    )


def _record(suite: Suite, commit: str, runs: int, root: Path) -> Exit:
    measurer = Measurer(suite)
    folders: dict[Path, None] = {}
    failures: dict[str, str] = {}
    for number in range(1, runs + 1):
        with step(f"Run {number} of {runs}", len(measurer.names)) as on_progress:
            document = measurer.measure(measurer.names, on_progress)
        document = replace(document, context=_with_origin(document.context, commit, suite.executable))
        folders[store.save(document, store.folder_for(root, document.context)).parent] = None
        for entry in document.entries:
            if entry.get("error_occurred") and (name := entry.get("name", "")) not in failures:
                failures[name] = entry.get("error_message", "")
                tell(f"  {name} failed: {failures[name]}")
    write_output("".join(f"{folder}\n" for folder in folders))
    return Exit.REGRESSION if failures else Exit.OK


def _with_origin(context: dict[str, Any], commit: str, executable: Path) -> dict[str, Any]:
    """Makes sure that the context tells this code from any other."""
    stated = str(context.get("commit", "unknown"))
    if commit and stated.removesuffix("-dirty") != commit.removesuffix("-dirty"):
        stated = commit  # the executable knows none, or knows only that of the harness library
    context = context | {"commit": stated}
    if stated == "unknown" or stated.endswith("-dirty"):
        with executable.open("rb") as file:
            context["build_id"] = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return context


def _commit_of(folder: Path) -> str:
    try:
        repository_of(folder)
    except TrackError as error:
        tell(f"Warning: the project's commit is unknown, since its repository cannot be read. {error}")
    commit = try_git(folder, "rev-parse", "--verify", "HEAD")
    return f"{commit}{'-dirty' if has_edits(folder) else ''}" if commit else ""

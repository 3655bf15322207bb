"""`record`."""

import argparse
import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from clbench_track import options
from clbench_track.compare.intervals import USUAL_RUNS
from clbench_track.compare.policy import Policy
from clbench_track.config import find_config
from clbench_track.errors import Exit, TrackError
from clbench_track.output import tell, write_output
from clbench_track.record.announce import announce_steps
from clbench_track.record.applications import record_application
from clbench_track.record.destination import Destination
from clbench_track.runner.arguments import add_run_arguments, make_suite
from clbench_track.runner.measure import Measurer
from clbench_track.runner.progress import step
from clbench_track.runner.project import prepare
from clbench_track.runner.state import exclusive_machine
from clbench_track.runner.suite import Suite
from clbench_track.store.branch import add_store_arguments, store_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, help="the results folder (results, or none with --store)"
    )
    parser.add_argument("--executable", metavar="FILE", help="run this instead of building the project")
    add_recording_arguments(parser)
    parser.add_argument(
        "--threshold",
        metavar="PERCENT",
        type=options.percent,
        help="with --store, the smallest lasting step to report (5)",
    )
    add_run_arguments(parser, device_help="as for clbench, or `all` for every device")


def add_recording_arguments(parser: argparse.ArgumentParser) -> None:
    add_store_arguments(parser, "commit the results to this git branch, and push it")
    parser.add_argument(
        "--runs",
        metavar="N",
        type=options.positive_integer,
        default=USUAL_RUNS,
        help=f"how many processes to run ({USUAL_RUNS})",
    )
    parser.add_argument("--label", metavar="TEXT", help="a name for these runs in comparisons and reports")


def run(args: argparse.Namespace) -> int:
    store, config = store_of(args), find_config(args.config)
    policy = Policy(config, args.threshold)
    with Destination(args.output or (None if store else Path("results")), store) as destination:
        if config.command and not args.executable:
            status = record_application(config, args, destination)
        else:
            status = _record_suite(args, destination, policy)
    if store and (delivery := store.push()):
        write_output("".join(f"{store.branch}:{path}\n" for path in delivery.paths))
        status = max(status, announce_steps(store, delivery, policy))
    return status


def _record_suite(args: argparse.Namespace, destination: Destination, policy: Policy) -> Exit:
    if args.label is not None:
        args.flags.append(f"--label={args.label}")
    suite = make_suite(Path(), args)
    with exclusive_machine():
        executable, commit = prepare(args)
        suite = replace(suite, executable=executable)
        if suite.device != "all":
            return _record(suite, commit, args.runs, destination, policy)
        statuses = []
        for device in suite.list_devices():
            tell(f"Device {device['index']}: {device.get('name')}")
            try:
                statuses.append(
                    _record(replace(suite, device=device["index"]), commit, args.runs, destination, policy)
                )
            except TrackError as error:  # one broken driver must not cost the other devices their results
                tell(f"Device {device['index']} was not recorded: {error}")
                statuses.append(Exit.BAD_INPUT)
        return max(statuses)


def _record(suite: Suite, commit: str, runs: int, destination: Destination, policy: Policy) -> Exit:
    measurer = Measurer(suite)
    failures: dict[str, str] = {}
    for number in range(1, runs + 1):
        with step(f"Run {number} of {runs}", len(measurer.names)) as on_progress:
            document = measurer.measure(measurer.names, on_progress)
        document = replace(document, context=_with_origin(document.context, commit, suite.executable))
        destination.save(document)
        for entry in document.entries:
            if entry.get("error_occurred") and (name := entry.get("name", "")) not in failures:
                failures[name] = entry.get("error_message", "")
                ignored = ", which the configuration ignores" if policy.ignores(name) else ""
                tell(f"  {name} failed{ignored}: {failures[name]}")
    return Exit.OK if all(map(policy.ignores, failures)) else Exit.REGRESSION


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

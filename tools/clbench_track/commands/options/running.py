"""The options that `record`, `ab` and `tune` share."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from clbench_track.base.config import FILE_NAME, Config
from clbench_track.base.errors import TrackError
from clbench_track.base.names import selector
from clbench_track.commands.options import values
from clbench_track.subjects.application.fingerprint import fingerprint
from clbench_track.subjects.application.layer import find_layer
from clbench_track.subjects.application.whole import COLD_BUILDS
from clbench_track.subjects.simulator import offer_simulator
from clbench_track.subjects.subject import Invocation, Script

_STALL_SECONDS = 300.0
# These would keep the executable from writing the results where we look for them.
_REFUSED = (
    "--benchmark-out",
    "--benchmark-out-format",
    "--benchmark-list-tests",
    "--list-devices",
    "--check",
    "--describe",
    "--list-tunables",
)
# We need the values of these ourselves, even where they come after `--`.
_OURS = ("--benchmark-filter", "--device")


def add_run_arguments(parser: argparse.ArgumentParser, device_help: str) -> None:
    parser.epilog = (
        "Other --flag=value options, and everything after --, go to the executable or the application."
    )
    parser.add_argument("--device", metavar="SPEC", help=device_help)
    parser.add_argument(
        "--filter",
        "--benchmark_filter",
        "--benchmark-filter",
        metavar="REGEX",
        help="run only these benchmarks",
    )
    parser.add_argument(
        "--simulate", metavar="DEVICE", help="estimate the times of a recorded GPU, such as h100, with no GPU"
    )
    parser.add_argument(
        "--config", metavar="FILE", type=Path, help=f"the project's TOML file (the nearest {FILE_NAME})"
    )
    parser.add_argument(
        "--timeout",
        metavar="TIME",
        type=values.duration,
        help="the limit for one of clbench's kernels (120 s), or for one run of an application",
    )
    parser.add_argument(
        "--stall-limit",
        metavar="TIME",
        type=values.duration,
        help="kill a process that finishes no benchmark for this long (5m, or twice --timeout plus 60 s)",
    )


def make_invocation(args: argparse.Namespace, config: Config, own_flags: Sequence[str] = ()) -> Invocation:
    """Its executable is not known yet."""
    stall_limit = args.stall_limit or (2 * args.timeout + 60 if args.timeout else _STALL_SECONDS)
    flags = (*args.flags, *own_flags)
    if config.shell_lines:
        _require_fit_for_application(args)
        known_as = fingerprint(config.shell_text, flags, config.folder)
        cold = any(pattern.search(f"{COLD_BUILDS}/manual_time") for pattern, _ in config.thresholds)
        script = Script(
            config.shell_lines, known_as, find_layer(), config.preload, config.check, args.timeout, cold
        )
        return Invocation(Path(), flags, args.device, args.filter, stall_limit, config.folder, script)
    ours = dict(zip(_OURS, (args.filter, args.device), strict=True))
    passed_on = [] if args.timeout is None else [f"--timeout={args.timeout:g}"]
    if args.simulate is not None:
        # A result file must still be found from the folder in which a side runs.
        passed_on.append(
            f"--simulate={Path(args.simulate).absolute() if Path(args.simulate).is_file() else args.simulate}"
        )
    words = iter(flags)
    for word in words:
        name, equals, value = word.partition("=")
        if (key := name.replace("_", "-")) in _REFUSED:
            raise TrackError(
                f"{args.command} cannot pass on {name}: it needs timed results, in a file of its own"
            )
        if key in _OURS:
            ours[key] = value if equals else next(words, "")
        else:
            passed_on.append(word)
    name_filter, device = ours.values()
    invocation = Invocation(Path(), tuple(passed_on), device, name_filter, stall_limit)
    if invocation.simulates:
        offer_simulator()
    return invocation


def _require_fit_for_application(args: argparse.Namespace) -> None:
    if args.simulate is not None:
        raise TrackError(
            "--simulate cannot run an application. Save its launches with `capture`, and give them as --cases"
        )
    if re.fullmatch(r"all|\d+:\d+", args.device or ""):
        raise TrackError(
            f"an application chooses its own device, and --device={args.device} cannot be checked against it;"
            " give gpu, cpu, or words of the device's name"
        )
    try:
        selector(args.filter or "")
    except ValueError as error:
        raise TrackError(f"--filter: {error}") from None

"""The options that `record` and `ab` share."""

import argparse
import re
from pathlib import Path

from clbench_track import options
from clbench_track.config import FILE_NAME, Config
from clbench_track.errors import TrackError
from clbench_track.profile.fingerprint import fingerprint
from clbench_track.profile.layer import find_layer
from clbench_track.runner.application import Application
from clbench_track.runner.suite import Suite

_DEFAULT_KERNEL_TIMEOUT = 120.0  # clbench's
# These would keep the executable from writing the results where we look for them.
_REFUSED = (
    "--benchmark-out",
    "--benchmark-out-format",
    "--benchmark-list-tests",
    "--list-devices",
    "--check",
    "--describe",
    "--turns",
    "--list-tunables",
    "--serve",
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
        "--config", metavar="FILE", type=Path, help=f"the project's TOML file (the nearest {FILE_NAME})"
    )
    parser.add_argument(
        "--timeout", metavar="TIME", type=options.duration, help="clbench's limit for one kernel (120 s)"
    )
    parser.add_argument(
        "--stall-limit",
        metavar="TIME",
        type=options.duration,
        help="kill a process that finishes no benchmark for this long (twice --timeout plus 60 s)",
    )


def make_suite(executable: Path, args: argparse.Namespace) -> Suite:
    values = dict(zip(_OURS, (args.filter, args.device), strict=True))
    flags = [] if args.timeout is None else [f"--timeout={args.timeout:g}"]
    words = iter(args.flags)
    for word in words:
        name, equals, value = word.partition("=")
        if (key := name.replace("_", "-")) in _REFUSED:
            raise TrackError(
                f"{args.command} cannot pass on {name}: it needs timed results, in a file of its own"
            )
        if key in _OURS:
            values[key] = value if equals else next(words, "")
        else:
            flags.append(word)
    name_filter, device = values.values()
    return Suite(executable, tuple(flags), device, name_filter, _stall_limit(args))


def make_application(config: Config, args: argparse.Namespace) -> Application:
    if args.timeout is not None:
        raise TrackError(
            f"--timeout is for clbench's programs, and {config.path} names an application;"
            " the application's own options go after --"
        )
    if re.fullmatch(r"all|\d+:\d+", args.device or ""):
        raise TrackError(
            f"an application chooses its own device, and --device={args.device} cannot be checked against it;"
            " give gpu, cpu, or words of the device's name"
        )
    try:
        selects = options.name_filter(args.filter or "")
    except argparse.ArgumentTypeError as error:
        raise TrackError(f"--filter: {error}") from None
    flags = tuple(args.flags)
    known_as = fingerprint(config.command, flags, config.folder)
    return Application(
        config.command,
        flags,
        known_as,
        config.folder,
        find_layer(),
        config.preload,
        selects,
        _stall_limit(args),
        args.device or "",
    )


def _stall_limit(args: argparse.Namespace) -> float:
    return float(args.stall_limit or 2 * (args.timeout or _DEFAULT_KERNEL_TIMEOUT) + 60)

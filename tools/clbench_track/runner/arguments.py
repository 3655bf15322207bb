"""The options that `record` and `ab` share."""

import argparse
from pathlib import Path

from clbench_track import options
from clbench_track.config import FILE_NAME
from clbench_track.errors import TrackError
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
)
# We need the values of these ourselves, even where they come after `--`.
_OURS = ("--benchmark-filter", "--device")


def add_run_arguments(parser: argparse.ArgumentParser, device_help: str) -> None:
    parser.epilog = "Other --flag=value options, and everything after --, go to the benchmark executable."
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
    stall_limit = args.stall_limit or 2 * (args.timeout or _DEFAULT_KERNEL_TIMEOUT) + 60
    return Suite(executable, tuple(flags), device, name_filter, stall_limit)

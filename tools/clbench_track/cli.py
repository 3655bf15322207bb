"""The command line: hands each command to its own module, and turns errors into exit statuses."""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from clbench_track import __version__
from clbench_track.base.errors import Exit, TrackError
from clbench_track.base.output import tell
from clbench_track.base.process import signals_interrupt

PROGRAM = "clbench-track"

# Each is a module of clbench_track.commands.
COMMANDS = {
    "compare": "judge NEW results against BASE; exit 1 on a regression",
    "record": "run the benchmarks in several processes and keep the results",
    "ab": "build two revisions, run them interleaved, and compare",
    "profile": "time the kernels and transfers of any OpenCL application",
    "capture": "save launches of any OpenCL application as case files",
    "tune": "search the kernels' tunables, and write a file for --params",
    "store": "add results to a git branch, push those that wait, or export them",
    "comment": "keep one comment up to date on a pull request or a merge request",
    "history": "find lasting steps in a folder or a branch of results",
    "report": "draw results as a web page",
    "timeline": "draw a trace of device commands",
}


def build_parser(chosen: str | None) -> tuple[argparse.ArgumentParser, argparse.ArgumentParser]:
    """The program's, and the chosen command's. Only that command is imported, since SciPy is slow to load."""
    own = parser = argparse.ArgumentParser(
        prog=PROGRAM, description="Profile, tune, gate and compare OpenCL benchmarks and applications."
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        subparser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
        if name == chosen:
            module = importlib.import_module(f"clbench_track.commands.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
            own = subparser
    return parser, own


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    """The commands that run benchmarks pass on, as `flags`, the options that they do not know."""
    parser, own = build_parser(arguments[0] if arguments else None)
    known = own._option_string_actions
    if arguments[:1] not in (["record"], ["ab"], ["tune"]):
        return parser.parse_args(arguments)
    split = arguments.index("--") if "--" in arguments else len(arguments)
    # argparse would take an unknown flag with a space in it for a positional argument, so it gets a stand-in.
    stand_ins = {
        place: f"--\0{place}"
        for place, word in enumerate(arguments[:split])
        if word.startswith("--") and " " in word and word.partition("=")[0] not in known
        if getattr(known.get(arguments[place - 1]), "nargs", 0) == 0  # else it is that option's value
    }
    args, unknown = parser.parse_known_args([stand_ins.get(*pair) for pair in enumerate(arguments[:split])])
    originals = {text: arguments[place] for place, text in stand_ins.items()}
    unknown = [originals.get(word, word) for word in unknown]
    if stray := [word for word in unknown if not word.startswith("--")]:
        parser.error(f"unexpected {stray[0]!r}; write a flag for the benchmarks as --flag=value, or after --")
    args.flags = unknown + arguments[split + 1 :]
    return args


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8 whatever the locale; a terminal gets what it can show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        with signals_interrupt():
            args = parse_arguments(arguments)
            return int(args.run(args))
    except TrackError as error:
        tell(f"{PROGRAM}: {error}")
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        tell(f"{PROGRAM}: {where}{error.strerror or error}")
    except MemoryError:
        tell(f"{PROGRAM}: out of memory")
    except SystemExit as stop:  # from argparse, which has said why
        if not stop.code:
            return Exit.OK
    except KeyboardInterrupt:
        tell(f"{PROGRAM}: interrupted")
        return 128 + signal.SIGINT
    # `git bisect run` would take status 2 for a bad commit.
    return Exit.STOP_BISECT if "--bisect" in arguments else Exit.BAD_INPUT

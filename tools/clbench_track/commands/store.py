"""`store BRANCH`."""

import argparse
from pathlib import Path

from clbench_track.base.errors import Exit
from clbench_track.base.output import tell, write_output
from clbench_track.commands.options.sources import add_remote_argument, add_skip_argument
from clbench_track.storage.exchange import add_files, export
from clbench_track.storage.store.branch import open_store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With neither --add nor --export, it pushes the results that wait in this clone."
    parser.add_argument("store", metavar="BRANCH", help="the git branch that holds the results")
    job = parser.add_mutually_exclusive_group()
    job.add_argument(
        "--add",
        metavar="PATH",
        type=Path,
        action="append",
        default=[],
        help="commit and push a result file, or a folder of them; may be repeated",
    )
    job.add_argument(
        "--export", metavar="DIR", type=Path, help="write each process there as Google Benchmark's JSON"
    )
    add_remote_argument(parser)
    add_skip_argument(parser)


def run(args: argparse.Namespace) -> int:
    store = open_store(args.store, args.remote)
    if args.export:
        export(store, args.export, args.skip_damaged)
        return Exit.OK
    store.check()
    if args.add:
        add_files(store, args.add, args.skip_damaged)
    if delivery := store.push():
        write_output("".join(f"{store.branch}:{path}\n" for path in delivery.paths))
    else:
        tell("No results are waiting to be pushed.")
    return Exit.OK

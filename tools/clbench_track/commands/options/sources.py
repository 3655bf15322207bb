"""The options that say where results are."""

import argparse
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.storage.sources import Reader
from clbench_track.storage.store.branch import Store, open_store


def add_store_arguments(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--store", metavar="BRANCH", help=purpose)
    add_remote_argument(parser)


def add_remote_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--remote", metavar="NAME", help="the git remote that has that branch, or . for none (origin, if any)"
    )


def store_of(args: argparse.Namespace, folder: Path = Path()) -> Store | None:
    if args.store is None and args.remote is not None:
        raise TrackError("--remote says where a store is; give --store=BRANCH too")
    return None if args.store is None else open_store(args.store, args.remote, folder)


def add_reader_arguments(parser: argparse.ArgumentParser) -> None:
    add_store_arguments(parser, "read the results on this git branch, after fetching it")
    add_skip_argument(parser)


def add_skip_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--skip-damaged", action="store_true", help="name each file that cannot be read, and go on without it"
    )


def make_reader(args: argparse.Namespace, repository: Path = Path()) -> Reader:
    return Reader(store_of(args, repository), args.skip_damaged)

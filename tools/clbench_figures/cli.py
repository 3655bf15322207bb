"""The command line of tools/figures."""

import argparse
import difflib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from clbench_figures.chart import chart
from clbench_figures.markers import fill
from clbench_figures.options import clbench_options, track_options
from clbench_figures.sweeps import read_sweeps, summary
from clbench_figures.tables import TABLES, generate
from clbench_track.analysis.report.survey import read_survey
from clbench_track.base.errors import Exit, TrackError
from clbench_track.base.output import tell, write_atomically, write_output

_CHECKOUT = Path(__file__).resolve().parents[2]
_STALE = 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="figures",
        description="Rewrite the tables between <!-- figures: NAME [DEVICE…] --> and <!-- /figures -->"
        " in README.md and docs/*.md from results/, and redraw the charts of data/*-sweep.csv.",
        epilog=f"Tables: {', '.join(TABLES)}, sweeps."
        " `options of clbench` and `options of track` give their help.",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="change nothing; exit 1 if a table is stale")
    mode.add_argument("--print", metavar="NAME", help="change nothing; print this table")
    parser.add_argument("--root", type=Path, default=_CHECKOUT, metavar="DIR", help="default: this checkout")
    parser.add_argument("--results", type=Path, metavar="DIR", help="read this folder, not results/")
    return parser


def _stale_pages(root: Path, table: Callable[[str], str]) -> list[tuple[Path, str, str]]:
    """Each page or chart with its old and new text. All are made first, so that an error changes none."""
    if not root.is_dir():
        raise TrackError(f"{root} is not a folder")
    pages = []
    for path in [*root.glob("README.md"), *sorted(root.glob("docs/*.md"))]:
        try:
            old = path.read_text(encoding="utf-8")
            pages.append((path, old, fill(old, table)))
        except (TrackError, OSError, UnicodeDecodeError) as error:
            raise TrackError(f"{path.relative_to(root)}: {error}") from None
    for name, bars in read_sweeps(root / "data").items():
        path = root / "docs" / name
        pages.append((path, path.read_text(encoding="utf-8") if path.exists() else "", chart(bars)))
    return [(path, old, new) for path, old, new in pages if old != new]


def _run(args: argparse.Namespace) -> int:
    survey = cache(lambda: read_survey([args.results or args.root / "results"]))

    def table(request: str) -> str:
        if request.startswith("options of "):
            return clbench_options(args.root) if request.endswith(" clbench") else track_options()
        if request == "sweeps":
            return summary(read_sweeps(args.root / "data"))
        return generate(request, survey().devices)

    if args.print is not None:
        write_output(table(args.print) + "\n")
        return Exit.OK
    stale = _stale_pages(args.root, table)
    for path, old, new in stale:
        name = str(path.relative_to(args.root))
        if args.check:
            before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
            write_output("".join(difflib.unified_diff(before, after, name, "from the results", n=1)))
            tell(f"{name} disagrees with the results; run tools/figures")
        else:
            write_atomically(path, new)
            tell(f"Rewrote {name}")
    return _STALE if stale and args.check else Exit.OK


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _run(_parser().parse_args(argv))
    except TrackError as error:
        tell(f"figures: {error}")
        return Exit.BAD_INPUT

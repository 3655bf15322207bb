#!/usr/bin/python3
"""Measures the gate's rates on runs of unchanged code, for the tables in docs/results.md.

The runs are split into two sides in every way, or in a seeded sample of the ways. Each split is compared as
it is, and again with NEW's times multiplied.
"""

import argparse
import itertools
import math
import random
import statistics
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from clbench_track.analysis.compare.comparison import compare_pools
from clbench_track.analysis.compare.policy import DEFAULT_THRESHOLD, Policy
from clbench_track.analysis.compare.pools import Pool
from clbench_track.analysis.compare.verdicts import Judgement, Verdict
from clbench_track.base.errors import TrackError
from clbench_track.commands.options import values
from clbench_track.results.model import Result
from clbench_track.results.read.files import read_results

Split = tuple[Sequence[Result], Sequence[Result]]


def splits(runs: Sequence[Result], others: Sequence[Result], size: int, most: int) -> Iterator[Split]:
    """With `others`, one side comes from each set, either way round."""
    if len(runs) < size * (1 if others else 2) or 0 < len(others) < size:
        raise TrackError(f"there are too few runs for {size} a side")

    def rest(base: Sequence[Result]) -> Sequence[Result]:
        return others or [run for run in runs if run not in base]

    ways = math.comb(len(runs), size) * math.comb(len(rest(runs[:size])), size)
    pairs: Iterator[Split]
    if ways <= most:
        bases = itertools.combinations(runs, size)
        pairs = ((base, new) for base in bases for new in itertools.combinations(rest(base), size))
    else:
        sample = random.Random(1).sample
        pairs = ((base, sample(rest(base), size)) for base in (sample(runs, size) for _ in range(most)))
    for base, new in pairs:
        yield from ((base, new), (new, base)) if others else ((base, new),)


def slowed(run: Result, factor: float) -> Result:
    rows = {
        name: replace(row, time_ns=row.time_ns and row.time_ns * factor) for name, row in run.rows.items()
    }
    return replace(run, rows=rows)


def gated(base: Sequence[Result], new: Sequence[Result], policy: Policy) -> list[Judgement]:
    section = compare_pools(Pool(tuple(base), "BASE"), Pool(tuple(new), "NEW"), policy)
    rows = [row for row in section.judgements if row.change is not None and not row.exemption]
    if not rows:
        raise TrackError("the two sides have no gated row in common")
    return rows


def share(rows: Sequence[Judgement], verdict: Verdict) -> float:
    return sum(row.verdict is verdict for row in rows) / len(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="runs of unchanged code, one file a process")
    parser.add_argument(
        "other", type=Path, nargs="?", help="the same code on another card, for the other side"
    )
    parser.add_argument("--runs", type=values.positive_integer, default=4, help="processes a side (4)")
    parser.add_argument("--threshold", type=values.percent, default=DEFAULT_THRESHOLD, help="percent (5)")
    parser.add_argument("--slowdown", type=values.percent, default=0.1, help="percent (10)")
    parser.add_argument("--most", type=values.positive_integer, default=1000, help="splits to try (1000)")
    args = parser.parse_args()

    runs, others = (read_results(path, "real_time") if path else [] for path in (args.folder, args.other))
    slow = {run: slowed(run, 1 + args.slowdown) for run in (*runs, *others)}
    policy = Policy(threshold=args.threshold)
    alarms, settled, seen = [], [], []
    for base, new in splits(runs, others, args.runs, args.most):
        rows = gated(base, new, policy)
        alarms.append(any(row.is_regression for row in rows))
        settled.append(1 - share(rows, Verdict.INCONCLUSIVE))
        seen.append(share(gated(base, [slow[run] for run in new], policy), Verdict.SLOWER))
    print(
        f"{len(alarms)} comparisons: false alarms in {statistics.mean(alarms):.1%};"
        f" {statistics.mean(settled):.1%} of gated rows settled;"
        f" {args.slowdown:.0%} slower seen in {statistics.mean(seen):.1%}"
    )


if __name__ == "__main__":
    try:
        main()
    except TrackError as error:
        sys.exit(f"split_runs.py: {error}")

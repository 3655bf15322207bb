"""Seeded simulations that hold the gate to its false-alarm and detection rates."""

import math
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from track_samples import compare

from clbench_track.ab.rounds import Contender, run_rounds
from clbench_track.compare.policy import Policy
from clbench_track.model import Row, Run

ROWS = 11
NAMES = [f"row{i}/manual_time" for i in range(ROWS)]


def idle_gpu(generator):
    """Launch overhead drifts by about 80 ns a process, and long kernels hardly at all."""
    times = np.geomspace(6e3, 6e5, ROWS)
    drift = generator.normal(0, 60) + generator.normal(0, 50, ROWS)
    return (times + drift) * generator.lognormal(0, 0.001, ROWS), generator.uniform(0.001, 0.012, ROWS)


def busy_cpu(generator):
    """Neighbours slow a whole process, with heavy tails, and a row may look steady all the same."""
    drift = generator.normal(0, 0.2) + 0.22 * generator.standard_t(6, ROWS)
    return np.geomspace(4e4, 5e6, ROWS) * np.exp(drift), generator.lognormal(math.log(0.07), 1.1, ROWS)


def process(machine, generator, factor=1.0):
    rows = {
        name: Row(name, time_ns=float(time) * factor, repetitions=10, spread=float(spread))
        for name, time, spread in zip(NAMES, *machine(generator), strict=True)
    }
    return Run(Path(), {}, rows)


def comparisons(machine, runs, threshold, factor, trials):
    generator = np.random.default_rng(1)
    for _ in range(trials):
        base, new = (
            [process(machine, generator, f) for _ in range(n)] for n, f in zip(runs, (1, factor), strict=True)
        )
        yield compare(base, new, threshold=threshold)


@pytest.mark.parametrize(
    ("machine", "runs", "threshold", "limit"),
    [
        (idle_gpu, (6, 6), 0.01, 0.02),
        (busy_cpu, (6, 6), 0.05, 0.02),
        (idle_gpu, (1, 1), 0.01, 0.01),
        (busy_cpu, (1, 1), 0.05, 0.10),
        (busy_cpu, (2, 2), 0.05, 0.02),
        (busy_cpu, (8, 2), 0.05, 0.02),
    ],
)
def test_false_alarms(machine, runs, threshold, limit):
    assert np.mean([c.exit_status == 1 for c in comparisons(machine, runs, threshold, 1, 400)]) <= limit


@pytest.mark.parametrize(
    ("machine", "runs", "threshold", "factor", "shortest_ns", "least"),
    [
        (idle_gpu, (6, 6), 0.01, 1.03, 15e3, 0.95),
        (busy_cpu, (6, 6), 0.05, 5, 0, 0.85),
        (idle_gpu, (1, 1), 0.05, 1.2, 0, 0.95),
    ],
)
def test_detection(machine, runs, threshold, factor, shortest_ns, least):
    rows = [row for c in comparisons(machine, runs, threshold, factor, 100) for row in c.judgements]
    assert np.mean([row.verdict == "slower" for row in rows if row.base_ns > shortest_ns]) >= least


def test_the_stated_detectable_slowdown_is_caught_about_four_times_in_five():
    stated = np.median(
        [r.detectable for c in comparisons(busy_cpu, (6, 6), 0.05, 1, 50) for r in c.judgements]
    )
    rows = [row for c in comparisons(busy_cpu, (6, 6), 0.05, 1 + stated, 100) for row in c.judgements]
    assert 0.65 <= np.mean([row.verdict == "slower" for row in rows]) <= 0.9


def ab_trials(machine, factor, trials):
    generator = np.random.default_rng(2)

    def contender(scale):
        def measure(names, *_):
            run = process(machine, generator, scale)
            return replace(run, rows={name: run.rows[name] for name in names})

        return Contender("", NAMES, measure)

    for seed in range(trials):
        yield run_rounds(contender(1), contender(factor), Policy(), 32, math.inf, random.Random(seed))


def test_extra_rounds_add_no_false_alarms():
    alarms = [any(row.is_regression for row in section.judgements) for section in ab_trials(busy_cpu, 1, 120)]
    assert np.mean(alarms) <= 0.02


def test_extra_rounds_find_what_six_runs_miss():
    fixed = [
        row.verdict == "slower" for c in comparisons(busy_cpu, (6, 6), 0.05, 1.7, 15) for row in c.judgements
    ]
    adaptive = [
        row.verdict == "slower" for section in ab_trials(busy_cpu, 1.7, 15) for row in section.judgements
    ]
    assert np.mean(fixed) < 0.4 < 0.9 < np.mean(adaptive)

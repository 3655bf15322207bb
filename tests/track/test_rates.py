"""Seeded simulations that hold the gate to its false-alarm and detection rates."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from track_machines import NAMES, busy_cpu, gpu_suite, idle_gpu, lock_step_cpu, process, unlike_rows
from track_samples import compare, write_side

from clbench_track.analysis.ab.rounds import Experiment, Limits
from clbench_track.analysis.compare.policy import Policy


def comparisons(machine, runs, threshold, factor, trials):
    generator = np.random.default_rng(1)
    for _ in range(trials):
        base, new = (
            [process(machine(generator), f) for _ in range(n)] for n, f in zip(runs, (1, factor), strict=True)
        )
        yield compare(base, new, threshold=threshold)


def share(verdict, results, shortest_ns=0):
    return np.mean(
        [row.verdict == verdict for r in results for row in r.judgements if row.base_ns > shortest_ns]
    )


@pytest.mark.parametrize(
    ("machine", "runs", "threshold", "trials", "limit"),
    [
        (idle_gpu, (6, 6), 0.01, 400, 0.02),
        (busy_cpu, (6, 6), 0.05, 400, 0.02),
        (idle_gpu, (1, 1), 0.01, 400, 0.01),
        (busy_cpu, (1, 1), 0.05, 400, 0.10),
        (busy_cpu, (2, 2), 0.05, 400, 0.02),
        (busy_cpu, (8, 2), 0.05, 400, 0.02),
        (unlike_rows, (3, 3), 0.01, 400, 0.02),
        (gpu_suite, (4, 4), 0.01, 100, 0.02),
        (gpu_suite, (3, 3), 0.01, 100, 0.02),
    ],
)
def test_false_alarms(machine, runs, threshold, trials, limit):
    assert np.mean([c.exit_status == 1 for c in comparisons(machine, runs, threshold, 1, trials)]) <= limit


@pytest.mark.parametrize(
    ("machine", "runs", "threshold", "factor", "shortest_ns", "trials", "least"),
    [
        (idle_gpu, (6, 6), 0.01, 1.03, 15e3, 100, 0.95),
        (busy_cpu, (6, 6), 0.05, 5, 0, 100, 0.85),
        (idle_gpu, (1, 1), 0.05, 1.2, 0, 100, 0.95),
        (gpu_suite, (4, 4), 0.01, 1.03, 0, 20, 0.78),
        (gpu_suite, (3, 3), 0.01, 1.03, 0, 20, 0.7),
    ],
)
def test_detection(machine, runs, threshold, factor, shortest_ns, trials, least):
    assert share("slower", comparisons(machine, runs, threshold, factor, trials), shortest_ns) >= least


def test_the_stated_detectable_slowdown_is_caught_about_four_times_in_five():
    stated = np.median(
        [r.detectable for c in comparisons(busy_cpu, (6, 6), 0.05, 1, 50) for r in c.judgements]
    )
    assert 0.65 <= share("slower", comparisons(busy_cpu, (6, 6), 0.05, 1 + stated, 100)) <= 0.9


def test_a_process_that_is_wild_in_every_row_costs_little():
    generator = np.random.default_rng(3)

    def trial():
        base, new = ([process(gpu_suite(generator), f) for f in side] for side in ([1] * 4, [1.03] * 3 + [2]))
        return compare(base, new, threshold=0.01)

    assert share("slower", [trial() for _ in range(10)]) >= 0.7


def test_another_host_raises_no_alarm_and_hides_no_slow_kernel():
    generator = np.random.default_rng(4)

    def trials(factor, card, count):
        for _ in range(count):
            base = [process(gpu_suite(generator), device_id="a") for _ in range(6)]
            yield compare(
                base, [process(gpu_suite(generator, True), factor, device_id=card) for _ in range(6)]
            )

    assert np.mean([c.exit_status == 1 for c in trials(1, "b", 50)]) <= 0.02
    assert np.mean([c.exit_status == 1 for c in trials(1, "a", 5)]) == 1  # the same shifts on one card
    assert share("slower", trials(1.1, "b", 5)) >= 0.8


def ab_trials(
    draw,
    names,
    trials,
    rounds,
    factor=1.0,
    only=None,
    threshold=None,
    paired=False,
    budget=math.inf,
    **machine,
):
    """`draw` gives both sides' rows for one round, which takes a second."""
    generator, played = np.random.default_rng(2), []

    def play(wanted, number, _deadline):
        played.append(number)
        context = machine | ({"lock_step": str(number)} if paired else {})
        base, new = ([row for row in rows if row.name in wanted] for rows in draw(generator))
        return process(base, **context), process(new, factor, only, **context)

    policy, limits = Policy(threshold=threshold), Limits(rounds, budget)
    return [Experiment(("", ""), policy, limits, lambda: len(played)).run(play, names) for _ in range(trials)]


def in_turn(machine):
    return lambda generator: (machine(generator), machine(generator))


def failures(sections):
    return np.mean([any(row.is_regression for row in section.judgements) for section in sections])


def test_extra_rounds_add_no_false_alarms():
    assert failures(ab_trials(in_turn(busy_cpu), NAMES, 120, 32)) <= 0.02


def test_extra_rounds_find_what_six_runs_miss():
    fixed = share("slower", comparisons(busy_cpu, (6, 6), 0.05, 1.7, 15))
    assert fixed < 0.4 < 0.9 < failures(ab_trials(in_turn(busy_cpu), NAMES, 15, 32, 1.7, NAMES[0]))


@pytest.mark.parametrize("rows", [1, 5])
def test_a_few_rounds_on_a_quiet_gpu_see_two_percent(rows):
    sections = ab_trials(in_turn(idle_gpu), NAMES[5 : 5 + rows], 40, 4, 1.02, NAMES[5], threshold=0.01)
    assert failures(sections) >= 0.9


def test_rows_that_leave_early_hide_no_slowdown():
    names = [row.name for row in gpu_suite(np.random.default_rng())]

    def taken_for_same(factor):
        return share(
            "same", ab_trials(in_turn(gpu_suite), names, 10, 32, factor, budget=5, device_type="gpu")
        )

    assert taken_for_same(1) >= 0.8
    assert taken_for_same(1.05) <= 0.02
    assert taken_for_same(1.1) == 0


def test_pairing_sees_through_a_busy_cpu():
    def caught(factor, trials, paired):
        return failures(ab_trials(lock_step_cpu, NAMES[:3], trials, 10, factor, NAMES[1], paired=paired))

    assert caught(1.2, 60, paired=True) >= 0.9
    assert caught(1.2, 20, paired=False) <= 0.3
    assert caught(1, 100, paired=True) <= 0.03


def test_six_rounds_settle_most_of_a_suite():
    names = [row.name for row in gpu_suite(np.random.default_rng())]
    assert share("same", ab_trials(in_turn(gpu_suite), names, 8, 6)) >= 0.85


def test_the_script_that_measures_rates_on_real_runs(tmp_path):
    script = Path(__file__).parents[2] / "tools/dev/split_runs.py"
    command = [sys.executable, script, write_side(tmp_path, {"a": 100, "b": 5}), "--runs=3"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == (
        "20 comparisons: false alarms in 0.0%; 100.0% of gated rows settled; 10% slower seen in 100.0%\n"
    )

import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from track_samples import by_name, compare, entry, run_of

from clbench_track.base.config import Config, CounterGate
from clbench_track.base.units import NANOSECONDS
from clbench_track.views.comparison import json_output, text

MIRROR = {"slower": "faster", "faster": "slower", "missing": "added", "added": "missing"}
thorough = settings(deadline=None, derandomize=True, database=None, max_examples=60)


@st.composite
def sides(draw):
    """Each process's entries, in nanoseconds. The sides always share the row `a`."""
    generator = draw(st.randoms(use_true_random=True))
    noise = draw(st.sampled_from([0, 0.002, 0.02, 0.4]))
    names = ["a", *draw(st.lists(st.sampled_from(["b", "c", "d/manual_time"]), unique=True))]
    levels = {name: draw(st.sampled_from([5000, 5050, 5250, 5600, 20_000])) for name in names}
    repetitions = draw(st.sampled_from([1, 2, 6]))
    return [
        [
            entry(n, t * generator.lognormvariate(0, noise), "ns")
            for n, t in levels.items()
            for _ in range(repetitions)
        ]
        for _ in range(draw(st.integers(1, 6)))
    ]


def judged(base, new, threshold=0.05):
    return by_name(compare([*map(run_of, base)], [*map(run_of, new)], threshold=threshold))


@thorough
@given(sides(), sides(), st.sampled_from([0, 0.01, 0.05, 0.5]))
def test_swapping_the_sides_mirrors_the_verdicts(base, new, threshold):
    backward = judged(new, base, threshold)
    for name, row in judged(base, new, threshold).items():
        assert backward[name].verdict == MIRROR.get(row.verdict, row.verdict)
        if row.change is not None:
            assert math.log1p(row.high) == pytest.approx(-math.log1p(backward[name].low), abs=1e-6)


@thorough
@given(sides(), sides(), st.randoms(use_true_random=True))
def test_units_and_order_change_nothing(base, new, generator):
    def shuffled(items):
        return generator.sample(items, len(items))

    def in_any_unit(row):
        unit = generator.choice(list(NANOSECONDS))
        return entry(row["name"], row["real_time"] / NANOSECONDS[unit], unit)

    plain = judged(base, new)
    mixed = judged(*(shuffled([shuffled([*map(in_any_unit, run)]) for run in runs]) for runs in (base, new)))
    assert [(r.name, r.verdict) for r in mixed.values()] == [(r.name, r.verdict) for r in plain.values()]
    assert [r.high for r in mixed.values()] == pytest.approx([r.high for r in plain.values()], abs=1e-6)


@thorough
@given(sides())
def test_a_side_never_differs_from_itself(runs):
    for row in judged(runs, runs, threshold=0).values():
        assert row.verdict in ("same", "inconclusive")
        assert row.low <= row.change == 0 <= row.high


EXTREMES = st.sampled_from([0, -3, 1e-300, 1e-3, 1, 100, 101, 9e99, math.nan])
FIGURES = st.dictionaries(
    st.sampled_from(["noise_percent", "GFLOPS", "items_per_second", "peak_percent", "flops", "memory"]),
    EXTREMES,
)
COMMANDS = st.lists(
    st.fixed_dictionaries({"name": st.just("k"), "count": EXTREMES, "time_ns": EXTREMES}), max_size=1
)
PROCESSES = st.lists(st.tuples(EXTREMES, FIGURES, COMMANDS), min_size=1, max_size=4)


@thorough
@given(PROCESSES, PROCESSES)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_absurd_figures_give_finite_output(base, new):
    def runs(processes, card):
        return [
            run_of(
                [entry("a/manual_time", time, role="kernel", commands=commands, **figures)], device_id=card
            )
            for time, figures, commands in processes
        ]

    result = compare(runs(base, "1"), runs(new, "2"), config=Config(counters=(CounterGate("memory", True),)))
    assert not re.search(r"\b(nan|inf)\b", text.render(result) + json_output.render(result))

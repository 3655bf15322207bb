"""What a median, a stated amount of work or a doubtful time could hide."""

import pytest
from track_samples import JITTER, compare, entry, run_of


def judged(base, new, processes=6):
    """Each side is the keys of its row, or a list of them with one for each process."""
    sides = (
        [
            run_of([entry("a", role="kernel", **keys | {"time": keys.get("time", 100) * factor})])
            for keys, factor in zip(side if isinstance(side, list) else [side] * 6, JITTER, strict=True)
        ][:processes]
        for side in (base, new)
    )
    (row,) = compare(*sides).judgements
    return row


def counted(items, time=100, **more):
    return {"time": time, "items": items, "headline": "items_per_second", "items_per_second": 1} | more


@pytest.mark.parametrize("key", ["work_id", "result_id"])
def test_the_same_job_is_equal_work_however_it_is_counted(key):
    assert judged(counted(2, **{key: "1"}), counted(1, **{key: "1"})).verdict == "same"
    assert judged(counted(1, **{key: "1"}), counted(3, 300, **{key: "1"})).verdict == "slower"
    assert judged(counted(1, **{key: "1"}), counted(3, 300, **{key: "2"})).verdict == "same"


@pytest.mark.parametrize(("time", "verdict"), [(50, "inconclusive"), (100, "inconclusive"), (200, "slower")])
def test_a_timing_warning_allows_no_good_verdict(time, verdict):
    row = judged({}, {"time": time, "warning": "far below the wall clock"})
    assert row.verdict == verdict and not row.is_open


def test_other_warnings_and_rare_ones_leave_the_verdict():
    assert judged({}, {"warning": "the kernel has changed", "timing_warning": False}).verdict == "same"
    assert judged({}, [{"warning": "host-bound"}] + [{}] * 5).verdict == "same"


def test_rare_slow_runs_count_where_every_process_has_them():
    steady, spiky = {"mean_ns": 105e3}, {"mean_ns": 420e3}
    row = judged(steady, spiky)
    assert (row.verdict, row.change) == ("slower", pytest.approx(3))
    assert judged(steady, [spiky] * 5 + [steady]).verdict == judged(spiky, spiky).verdict == "same"


@pytest.mark.parametrize("processes", [1, 2])
def test_rare_slow_runs_in_a_few_processes_leave_the_row_open(processes):
    steady, spiky = ({"mean_ns": mean, "noise_percent": 0.1} for mean in (105e3, 420e3))
    row = judged(steady, spiky, processes)
    assert row.is_open and "far slower than the rest; about 3 processes" in row.reason
    assert judged(steady, steady, processes).verdict == "same"


def test_only_an_output_that_base_wrote_must_be_written():
    base = {"written": {"out": True, "spare": False}}
    assert judged(base, {"written": {"other": False}}).verdict == judged(base, base).verdict == "same"
    assert "no longer writes its output out" in judged(base, {"written": {"out": False}}).reason

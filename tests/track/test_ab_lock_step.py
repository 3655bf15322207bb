"""`ab` on a CPU device, where two live processes alternate single runs."""

import json
import os
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from track_projects import calls, fake

from clbench_track.results.read.files import read_results

CPU = [{"index": "0:0", "name": "Fake CPU", "type": "cpu", "device_id": "1"}]


def side(name, benchmarks, **plan):
    return fake(name, benchmarks, devices=CPU, **plan)


def timed_runs():
    """The side and the benchmark of each timed run, in the order in which they began."""
    current, runs = {}, []
    for line in Path("calls.log.turns").read_text().splitlines():
        who, case, reply = line.split()
        if case != "-":
            current[who] = case
        elif reply == "run":
            runs.append((who, current[who]))
    return runs


def alternated():
    """The benchmarks in which no side made more than two runs running."""
    runs = timed_runs()
    alone = {
        first[1]
        for first, second, third in zip(runs, runs[1:], runs[2:], strict=False)
        if first == second == third
    }
    return {name for _, name in runs} - alone


def verdicts(outcome):
    return {row["name"]: row["verdict"] for row in json.loads(outcome.out)["benchmarks"]}


def test_runs_alternate_in_varied_order_until_one_side_has_enough(track):
    outcome = track(
        "ab", side("base", {"a": 100}, runs=200), side("new", {"a": 100}, runs=900), "--max-runs=1"
    )
    order = [who for who, _ in timed_runs()]
    assert set(zip(order[::2], order[1::2], strict=True)) == {("base", "new"), ("new", "base")}
    assert len(order) == 400 and sum(first == second for first, second in pairwise(order)) <= 40
    assert "1 lock-step round" in outcome.out


def test_the_pairing_reaches_the_estimator_even_from_kept_files(track):
    load = [100, 190, 55, 140, 70]  # what else the machine does, which both sides of a round meet alike
    base, new = side("base", {"a": load}), side("new", {"a": [time * 1.2 for time in load]})
    assert verdicts(track("ab", base, new, "--max-runs=5", "--keep=kept", "--format=json")) == {"a": "slower"}
    assert verdicts(track("compare", "kept/base", "kept/new", "--format=json")) == {"a": "slower"}
    old, young = (
        [run.context["lock_step"] for run in read_results(Path("kept", s))] for s in ("base", "new")
    )
    assert set(old) == set(young) and len(set(old)) == len(old)


def test_a_gpu_gets_whole_processes(track):
    track(
        "ab", fake("base", {"a": 1}, facts={}), fake("new", {"a": 1}, facts={}), "--max-runs=1", "--keep=kept"
    )
    assert [call["turns"] for call in calls()] == [False, False]
    assert not any("lock_step" in run.context for run in read_results(Path("kept")))


@pytest.mark.parametrize("fault", ["crash", "hang", "wrong", "fault", "skip"])
def test_a_fault_on_one_side_costs_one_row_and_the_sides_fall_into_step_again(track, fault):
    rows = {"a": 100, "b": 100, "c": 100}
    base, new = side("base", rows, runs=5), side("new", rows | {"b": fault}, runs=5)
    outcome = track("ab", base, new, "--stall-limit=2", "--format=json")
    assert verdicts(outcome) == {"a": "same", "b": "failed", "c": "same"}
    assert alternated() == {"a", "c"} and len(json.loads(outcome.out)["benchmarks"][0]["reason"]) > 10


def test_rows_that_are_added_removed_or_moved_run_alone(track):
    base = side("base", dict.fromkeys(["moved", "a", "gone", "b", "c"], 100), runs=5)
    new = side("new", dict.fromkeys(["a", "come", "b", "c", "moved", "last"], 100), runs=5)
    outcome = track("ab", base, new, "--format=json", "--benchmark_enable_random_interleaving")
    assert alternated() == {"a", "b", "c"}
    odd = {name: verdict for name, verdict in verdicts(outcome).items() if verdict != "same"}
    assert odd == {"gone": "missing", "come": "added", "last": "added"}


def test_a_row_that_memory_cannot_hold_twice_runs_one_side_after_the_other(track):
    rows, plan = {"a": 100, "huge": 100, "c": 100}, {"runs": 5, "facts": {"huge": {"memory_share": 0.6}}}
    assert track("ab", side("base", rows, **plan), side("new", rows, **plan), "--max-runs=1").status == 0
    assert alternated() == {"a", "c"} and len(timed_runs()) == 30


def test_sleeping_while_the_other_side_works_is_no_hang(track):
    new = side("new", {"long": 100, "a": 100}, runs=6, seconds_a_run=0.25)
    outcome = track("ab", side("base", {"a": 100}), new, "--stall-limit=1.2", "--max-runs=1", "--format=json")
    assert outcome.status == 0 and "failed" not in verdicts(outcome).values()


def test_the_budget_ends_both_processes(track):
    base, new = side("base", {"a": 100}), side("new", {"a": [100, "hang"]})
    outcome = track("ab", base, new, "--budget=3", "--format=json")
    assert outcome.status == 0 and len(calls()) == 4
    for call in calls():
        with pytest.raises(ProcessLookupError):
            os.kill(call["pid"], 0)


def test_a_wrapper_that_drops_the_socket_gets_whole_processes(track):
    wrapper = Path("wrapper")
    call = f"subprocess.call([{str(side('new', {'a': 200}))!r}, *sys.argv[1:]])"
    wrapper.write_text(f"#!{sys.executable} -IS\nimport subprocess, sys\nsys.exit({call})\n")
    wrapper.chmod(0o755)
    outcome = track("ab", side("base", {"a": 100}), "./wrapper")
    assert outcome.status == 1 and not any(call["turns"] for call in calls())

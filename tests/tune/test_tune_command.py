"""`tune` on a suite whose times are made up, so that every outcome is known."""

import errno
import json
import os
from pathlib import Path

import pytest

from clbench_track.analysis.tune import attempts

ROW = "Sum/float/8"


def written(path="tuned.json", model="Card"):
    rows = json.loads(Path(path).read_text())["models"].get(model, {})
    return {name: entry["values"]["k.cl"]["X"] for name, entry in rows.items()}


def timed_values():
    jobs = map(json.loads, Path("jobs.log").read_text().splitlines())
    return {job["values"].get("k.cl", {}).get("X", 1) for job in jobs if job["do"] == "time"}


def test_the_fastest_that_is_right_everywhere_wins_and_faults_are_survived_and_named(tune):
    row = {1: 100, 2: 50, 3: "refuse", 4: "wrong", 5: "crash", 6: "hang", 7: [10, "wrong", 10], 8: 70}
    done = tune({ROW: row}, "--timeout=2")
    assert (done.status, written()) == (0, {ROW: 2})
    entry = json.loads(Path("tuned.json").read_text())["models"]["Card"][ROW]
    assert entry["interval"][0] < entry["speedup"] == 2 < entry["interval"][1]
    for words in (
        "2.00×",
        "k.cl:X=2; verified on 1 of 1 awkward case",
        "refused 1 candidate, most often: X must be even",
        "2 candidates failed",
        "1 candidate crashed, such as k.cl:X=5",
        "1 candidate went untested",
        "--params=tuned.json",
    ):
        assert words in done.out


def test_each_row_gets_its_own_values_and_a_fault_on_one_shape_rules_out_its_kin(tune):
    rows = {
        "Sum/float/8": {1: 100, 2: 50, 4: 80, 8: 20},
        "Sum/float/16": {1: 100, 2: 90, 4: 60, 8: "wrong"},
        "Sum/double/8": {1: 100, 2: 120, 4: 110, 8: 30},
        "Sum/half/8": {1: 100, 2: 120, 4: 110, 8: 130},
    }
    assert tune(rows).status == 0
    assert written() == {"Sum/float/8": 2, "Sum/float/16": 4, "Sum/double/8": 8}


@pytest.mark.parametrize(
    ("rival", "outcome"),
    [(120, "Nothing is better"), ([50, 50, 100], "Nothing is better"), ([50, 50, "wrong"], "now fails")],
    ids=["slower", "lucky in the search", "wrong in a fresh process"],
)
def test_what_fresh_processes_do_not_confirm_is_not_written(tune, rival, outcome):
    done = tune({ROW: {1: 100, 2: rival}})
    assert done.status == 0
    assert outcome in done.out
    assert not Path("tuned.json").exists()


def test_it_resumes_after_an_interruption_and_starts_afresh_for_another_kernel(tune):
    row = {1: 100, 2: "refuse", 3: "wrong", 4: "crash"}
    assert tune({ROW: row | {5: [50, "interrupt", 50]}}).status == 130
    with Path("tuned.trials.jsonl").open("a") as journal:
        journal.write('{"row": "cut sh')
    assert "Resuming" in tune({ROW: row | {5: 50}}).err
    assert written() == {ROW: 5}

    tune({ROW: row | {5: 200}})
    assert timed_values() == {1, 5}
    for flags, context in (["--restart"], {}), ([], {"source_hash": "1"}):
        assert "Resuming" not in tune({ROW: row | {5: 200}}, *flags, **context).err
        assert timed_values() == {1, 2, 3, 4, 5}


def test_other_rows_and_models_are_kept_and_values_that_lose_are_removed(tune):
    rows = {ROW: {1: 100, 2: 50}, "Sum/double/8": {1: 100, 2: 50}}
    tune(rows)
    tune(rows, "--filter=double", model="Other")
    done = tune(rows | {ROW: {1: 100, 2: 150}}, "--filter=float", source_hash="1")
    assert f"Removed from tuned.json, as the defaults are now as good: {ROW}" in done.out
    assert written() == written(model="Other") == {"Sum/double/8": 2}


@pytest.mark.parametrize("fate", ["SIGTERM", "SIGKILL", "SIGXCPU", "hang", [50, "SIGTERM", 50]])
def test_a_signal_or_a_short_timeout_is_not_held_against_a_candidate(tune, fate):
    done = tune({ROW: {1: 100, 2: fate}}, "--timeout=1")
    assert "1 candidate went untested" in done.out and "would go on from here" in done.out
    tune({ROW: {1: 100, 2: 50}})
    assert written() == {ROW: 2}


def test_a_candidate_that_outlasts_all_patience_has_hung(tune, monkeypatch):
    monkeypatch.setattr(attempts, "_SECONDS_TO_TIME", 0.5)
    assert "1 candidate hung" in tune({ROW: {1: 100, 2: "hang"}}).out
    tune({ROW: {1: 100, 2: 50}})
    assert timed_values() <= {1}


@pytest.mark.parametrize("fate", ["SIGTERM", "hang", "crash", "refuse"])
def test_values_that_could_not_be_timed_are_kept_and_tried_again(tune, fate):
    tune({ROW: {1: 100, 2: 50}})
    done = tune({ROW: {1: 100, 2: fate}}, "--restart", "--timeout=1")
    assert written() == {ROW: 2} and f"keeps the values of {ROW}, which could not be timed" in done.out
    assert "Wrote 1 row" in tune({ROW: {1: 100, 2: 50}}).out


def test_values_that_give_wrong_results_are_removed(tune):
    tune({ROW: {1: 100, 2: 50}})
    done = tune({ROW: {1: 100, 2: "wrong"}}, "--restart")
    assert written() == {} and "its values give wrong results" in done.out


def test_a_full_disk_stops_the_tuning_and_blames_no_candidate(tune, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "posix_fallocate", full)
        done = tune({ROW: {1: 100, 2: "crash"}})
    assert done.status == 2 and "the compiler has no room in" in done.err
    tune({ROW: {1: 100, 2: 50}})
    assert written() == {ROW: 2}


def test_the_budget_ends_a_search_and_says_so(tune):
    Path("cards").mkdir()
    done = tune({ROW: {1: "hang", 2: 50}}, "--budget=0.5", "-o", "cards")
    assert (done.status, list(Path("cards").glob("*.json"))) == (0, [])
    assert "out of time" in done.out
    assert "Nothing was confirmed" in done.out


def test_a_default_that_is_wrong_is_a_failure(tune):
    done = tune({ROW: {1: "wrong", 2: 50}})
    assert done.status == 1
    assert "with its defaults: out[3] is wrong" in done.out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"benchmarks": []}', "not a file of tuned values"),
        ("{", "not valid JSON"),
        ('{"clbench_params": 2}', "format 2"),
        ('{"clbench_params": 1, "models": {"Card": {"a": {"values": {"k.cl": {"X": "4"}}}}}}', "damaged"),
    ],
)
def test_a_file_that_it_cannot_add_to_is_left_alone(tune, text, cause):
    Path("tuned.json").write_text(text)
    done = tune({ROW: {1: 100, 2: 50}})
    assert (done.status, Path("tuned.json").read_text()) == (2, text)
    assert cause in done.err


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--no-verify", "cannot pass on --no-verify"),
        ("--params=x", "cannot pass on --params"),
        ("--executable=true", "is not built on the harness"),
        ("--threshold=5", "lists only its default"),
    ],
)
def test_bad_usage_names_its_cause(tune, flag, cause):
    done = tune({ROW: {1: 100}}, flag)
    assert done.status == 2
    assert cause in done.err

"""`ab` times only what may have changed."""

import json
from pathlib import Path

import pytest
from track_projects import calls, fake

DEVICE_BOUND = {"role": "kernel", "work_id": "1", "bytes": 8, "cache": "cold", "host_dependent": False}
HOST_BOUND = DEVICE_BOUND | {"host_dependent": True}


def side(name, facts, times=(), **context):
    return fake(
        name, dict.fromkeys(facts, 100) | dict(times), facts=facts, context={"host_id": "h"} | context
    )


def timed(outcome):
    return {row["name"] for row in json.loads(outcome.out)["benchmarks"] if row["measured"]}


def verdicts(outcome):
    return {row["name"]: row["verdict"] for row in json.loads(outcome.out)["benchmarks"]}


def test_identical_work_passes_without_a_timed_process(track):
    facts = {"a": DEVICE_BOUND, "b": HOST_BOUND, "copy": DEVICE_BOUND | {"role": "ceiling"}, "half": {}}
    base, new = (side(name, facts, {"half": "skip"}, commit=name) for name in ("base", "new"))
    outcome = track("ab", base, new, "--strict", "--format=json")
    assert verdicts(outcome) == {"a": "same", "b": "same", "copy": "same", "half": "skipped"}
    assert (outcome.status, calls()) == (0, []) and "the device's work is identical" in outcome.out
    assert track("ab", base, new, "--bisect").status == 0
    assert track("ab", base, new, "--strict", "--filter=half").status == 3
    assert calls() == []
    assert timed(track("ab", base, new, "--all", "--max-runs=1", "--format=json")) == facts.keys()


@pytest.mark.parametrize(
    ("change", "context", "expected"),
    [
        ({"work_id": "2"}, {"kernel.a.cl": "edited"}, {"a"}),
        ({"work_id": None}, {}, {"a"}),
        ({"bytes": 4}, {}, {"a"}),
        ({"cache": "warm"}, {}, {"a"}),
        ({"error_occurred": True}, {}, {"a"}),
        ({}, {"host_id": "other"}, {"host"}),
        ({"host_dependent": True}, {"host_id": "other"}, {"a", "host"}),
        ({}, {"flush_size": "1"}, {"a", "b", "host"}),
        ({}, {"driver": "newer"}, {"a", "b", "host"}),
        ({}, {"verified": "false"}, {"a", "b", "host"}),
    ],
)
def test_what_is_timed(track, change, context, expected):
    facts = {"a": DEVICE_BOUND, "b": DEVICE_BOUND, "host": HOST_BOUND}
    new = side("new", facts | {"a": DEVICE_BOUND | change}, **context)
    assert timed(track("ab", side("base", facts), new, "--max-runs=1", "--format=json")) == expected


def test_what_neither_side_vouches_for_is_timed(track):
    facts = {"opaque": {}, "host": HOST_BOUND, "a": DEVICE_BOUND}
    sides = side("base", facts, host_id=""), side("new", facts, host_id="")
    assert timed(track("ab", *sides, "--max-runs=1", "--format=json")) == {"opaque", "host"}


@pytest.mark.parametrize("plan", [{"ordinary": True}, {"dies_describing": True}])
def test_all_is_timed_against_a_side_that_cannot_describe_itself(track, plan):
    outcome = track("ab", fake("base", {"a": 50}, **plan), side("new", {"a": DEVICE_BOUND}), "--max-runs=1")
    assert outcome.status == 1 and ("without describing its work" in outcome.err) == (
        "dies_describing" in plan
    )
    assert ["--no-ceilings" in call["flags"] for call in calls()] == ["dies_describing" in plan] * 2


@pytest.mark.parametrize("ordinary", [False, True])
def test_both_sides_settle_or_neither(track, ordinary):
    track("ab", fake("base", {"a": 1}, ordinary=ordinary), fake("new", {"a": 1}), "--max-runs=1")
    assert ["--settle" in call["flags"] for call in calls()] == [not ordinary] * 2


def test_ceilings_are_measured_in_the_first_round_alone(track):
    facts = {"copy": {"role": "ceiling"}, "a": {}}
    assert track("ab", side("base", facts), side("new", facts), "--strict", "--keep=kept").status == 0
    seen = [(call["names"], "--no-ceilings" in call["flags"]) for call in calls()]
    assert seen == [(["copy", "a"], False)] * 2 + [(["a"], True)] * 4
    track("ab", "./base", "./new", "--max-runs=1")
    assert "--no-ceilings" in calls()[-1]["flags"]


def test_renamed_rows_are_skipped_or_timed_under_each_sides_own_name(track):
    Path("clbench-track.toml").write_text('[renames]\n"old_a" = "a"\n"old_b" = "b"\n')
    base = side("base", {"old_a": DEVICE_BOUND, "old_b": DEVICE_BOUND})
    new = side("new", {"a": DEVICE_BOUND, "b": DEVICE_BOUND | {"work_id": "2"}}, {"b": 120})
    assert verdicts(track("ab", base, new, "--format=json")) == {"a": "same", "b": "slower"}
    assert sorted(call["names"] for call in calls()) == [["b"]] * 3 + [["old_b"]] * 3


def test_identical_work_still_runs_where_the_gate_asks_for_more_than_its_time(track):
    base = side("base", {"a": DEVICE_BOUND | {"verified": True, "memory": 100}})
    unchecked = side("unchecked", {"a": DEVICE_BOUND | {"verified": False}}, host_id="other")
    assert (track("ab", base, unchecked).status, len(calls())) == (1, 2)
    new = side("new", {"a": DEVICE_BOUND | {"verified": True, "memory": 200}}, host_id="other")
    assert track("ab", base, new).status == 0
    Path("clbench-track.toml").write_text('[counters]\nmemory = { better = "lower", threshold = 1 }\n')
    assert track("ab", base, new).status == 1

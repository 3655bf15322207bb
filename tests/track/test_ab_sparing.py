"""`ab` runs every row, and times in full those that may have changed."""

import itertools
import json
from pathlib import Path

import pytest
from track_projects import Project, calls, fake, git

DEVICE_BOUND = {"role": "kernel", "work_id": "1", "bytes": 8, "cache": "cold", "host_dependent": False}
HOST_BOUND = DEVICE_BOUND | {"host_dependent": True}


def side(name, facts, times=(), plan=(), **context):
    times = dict.fromkeys(facts, 100) | dict(times)
    return fake(name, times, facts=facts, context={"host_id": "h"} | context, **dict(plan))


def ran(brief):
    return [call["names"] for call in calls() if ("--budget" in call["flags"]) == brief]


def timed(outcome):
    return {row["name"] for row in json.loads(outcome.out)["benchmarks"] if row["measured"]}


def verdicts(outcome):
    return {row["name"]: row["verdict"] for row in json.loads(outcome.out)["benchmarks"]}


def test_rows_that_run_alike_are_timed_only_briefly(track):
    facts = {"a": DEVICE_BOUND, "b": HOST_BOUND, "copy": DEVICE_BOUND | {"role": "ceiling"}, "half": {}}
    base, new = (side(name, facts, {"half": "skip"}, commit=name) for name in ("base", "new"))
    outcome = track("ab", base, new, "--strict", "--format=json")
    assert verdicts(outcome) == {"a": "same", "b": "same", "copy": "same", "half": "skipped"}
    assert (outcome.status, ran(brief=True), ran(brief=False)) == (0, [["a", "b", "copy"]] * 2, [])
    plain = track("ab", base, new, "--bisect")
    assert (plain.status, "0 processes" in plain.out) == (0, False)
    assert track("ab", base, new, "--strict", "--filter=half").status == 3
    assert timed(track("ab", base, new, "--all", "--max-runs=1", "--format=json")) == facts.keys()


def test_the_hosts_noise_and_a_ceiling_get_no_second_brief_round(track):
    facts = {"a": DEVICE_BOUND, "b": HOST_BOUND, "copy": DEVICE_BOUND | {"role": "ceiling"}}
    track("ab", side("base", facts), side("new", facts, {"b": 130, "copy": 200}))
    assert (ran(brief=True), ran(brief=False)) == ([["a", "b", "copy"]] * 2, [])


@pytest.mark.parametrize(
    ("time", "measured", "verdict"),
    [
        (130, {}, "slower"),
        (50, {}, "faster"),
        (108, {"work_id": None}, "slower"),
        ("wrong", {}, "failed"),
        ("crash", {}, "failed"),
        (100, {"written": {"out": False, "spare": False}}, "failed"),
        (100, {"warning": "far below the wall clock"}, "inconclusive"),
        ([130, 100, 100], {}, "same"),
    ],
)
def test_what_only_a_run_shows_is_seen(track, time, measured, verdict):
    facts = {"a": DEVICE_BOUND | {"written": {"out": True, "spare": False}}}
    new = side("new", facts, {"a": time}, {"measured": {"a": measured}})
    assert verdicts(track("ab", side("base", facts), new, "--format=json")) == {"a": verdict}


@pytest.mark.parametrize(
    ("file", "is_run"),
    [("README.md", False), ("docs/LICENSE", False), ("expected.txt", True), ("docs/corpus.md", True)],
)
def test_only_a_change_to_prose_passes_without_a_run(track, monkeypatch, file, is_run):
    project = Project("project")
    project.commit({"a": 100}, facts={"a": DEVICE_BOUND}, context={"host_id": "h"})
    monkeypatch.chdir(project.home)
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("more\n")
    outcomes = [track("ab", "HEAD", "--words=corpus.md")]
    git(".", "add", "--all")
    git(".", "commit", "--message=more")
    outcomes.append(track("ab", "HEAD~1", "HEAD", "--words=corpus.md"))
    closing = "no regression found" if is_run else "nothing that runs has changed, so nothing was run"
    assert [each.out.splitlines()[-1] for each in outcomes] == [f"PASS: {closing} (1 same)."] * 2
    assert bool(calls(Path(".."))) == is_run


@pytest.mark.parametrize(
    ("change", "context", "flags", "failed"),
    [
        ({}, {}, [], set()),
        ({"work_id": "2"}, {}, [], {"A/x/odd", "A/y/odd"}),
        ({"work_id": "2"}, {}, ["--filter=A/x"], {"A/x/odd"}),
        ({}, {"kernel.a.cl": "edited"}, [], {"A/x/odd", "A/y/odd"}),
        ({}, {"kernel.edges.cl": "edited"}, [], {"A/x/odd", "A/y/odd", "B/x/odd"}),
        ({}, {"host_id": "other"}, [], {"A/x/odd", "A/y/odd", "B/x/odd"}),
    ],
)
def test_families_that_changed_are_checked_on_awkward_shapes(track, change, context, flags, failed):
    facts = {
        f"{family}/x": DEVICE_BOUND | {"family": family, "variant": "x", "kernels": f"{family.lower()}.cl"}
        for family in "AB"
    }
    checks = {"A/x/odd": "crash", "A/x/one": "", "A/y/odd": "out of bounds", "B/x/odd": "wrong"}
    new = side("new", facts | {"A/x": facts["A/x"] | change}, (), {"checks": checks}, **context)
    outcome = track("ab", side("base", facts), new, "--max-runs=1", "--format=json", *flags)
    assert {name for name, verdict in verdicts(outcome).items() if verdict == "failed"} == failed
    assert outcome.status == bool(failed) and ("right on 1 awkward shape of A" in outcome.out) == bool(failed)


@pytest.mark.parametrize(
    ("facts", "device", "is_shared"),
    [({}, "gpu", True), ({"memory_share": 0.5}, "gpu", False), ({}, "cpu", False)],
)
def test_on_a_gpu_brief_runs_and_awkward_shapes_overlap_but_for_the_timing(track, facts, device, is_shared):
    rows = {f"A/x/{i}": DEVICE_BOUND | {"family": "A", "variant": "x"} | facts for i in range(8)}
    plan = {"checks": {f"A/x/odd{i}": "" for i in range(20)}, "seconds_a_stretch": 0.02 * is_shared}
    base, new = (side(name, rows, (), plan, host_id=name, device_type=device) for name in ("base", "new"))
    assert "right on 20 awkward shapes" in track("ab", base, new).out
    stretches = [
        json.loads(line) for log in Path().glob("*.stretches") for line in log.read_text().splitlines()
    ]
    assert sum(alone for _, alone, _, _ in stretches) == 16 * is_shared
    pairs = [(a, b) for a, b in itertools.permutations(stretches, 2) if a[2] < b[2] < a[3]]
    assert not any(a[1] or b[1] for a, b in pairs)
    kinds = {frozenset((a[0], b[0])) for a, b in pairs}
    assert (kinds >= {frozenset({"time"}), frozenset({"time", "check"})}) == is_shared


def test_a_device_that_admits_one_process_at_a_time_is_described_and_checked(track):
    facts = {"A/x": DEVICE_BOUND | {"family": "A", "variant": "x"}}
    plan = {"exclusive": True, "checks": {"A/x/one": "", "A/x/two": "", "A/x/odd": "wrong", "A/x/last": ""}}
    outcome = track("ab", side("base", facts, (), plan), side("new", facts, (), plan, host_id="other"))
    assert "right on 3 awkward shapes" in outcome.out and "(of 2 rows, 1 failed, 1 same)" in outcome.out
    assert "Warning" not in outcome.err and not ran(brief=False)


def test_awkward_shapes_that_cannot_be_named_leave_the_gate_undecided(track):
    facts = {"a": DEVICE_BOUND}
    outcome = track("ab", side("base", facts), side("new", facts, (), {"dies_describing": True}), "--strict")
    assert outcome.status == 3 and "so none was checked" in " ".join(outcome.out.split())


@pytest.mark.parametrize(
    ("change", "context", "expected"),
    [
        ({"work_id": "2"}, {"kernel.a.cl": "edited"}, {"a"}),
        ({"work_id": None}, {}, {"a"}),
        ({"bytes": 4}, {}, set()),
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
    given = [flag for call in calls() for flag in call["flags"] if flag.endswith("-settle")]
    assert given == (["--no-settle"] if ordinary else ["--settle"] * 2)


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
    assert sorted(ran(brief=True)) == [["a"], ["old_a"]]
    assert sorted(ran(brief=False)) == [["b"]] * 3 + [["old_b"]] * 3


@pytest.mark.parametrize(("time", "status"), [(100, 0), (130, 1)])
def test_a_likely_rename_is_judged_as_a_pair(track, time, status):
    outcome = track("ab", fake("base", {"Scale/two_pass/n:8": 100}), fake("new", {"Scale/twice/n:8": time}))
    assert outcome.status == status and "missing" not in outcome.out and "taken for a rename" in outcome.out


def test_identical_work_still_runs_where_the_gate_asks_for_more_than_its_time(track):
    base = side("base", {"a": DEVICE_BOUND | {"verified": True, "memory": 100}})
    unchecked = side("unchecked", {"a": DEVICE_BOUND | {"verified": False}}, host_id="other")
    assert track("ab", base, unchecked).status == 1
    assert track("ab", unchecked, unchecked, "--fail-on=unverified").status == 1
    new = side("new", {"a": DEVICE_BOUND | {"verified": True, "memory": 200}}, host_id="other")
    assert track("ab", base, new).status == 0
    Path("clbench-track.toml").write_text('[counters]\nmemory = { better = "lower", threshold = 1 }\n')
    assert track("ab", base, new).status == 1


@pytest.mark.parametrize(
    ("edited", "outcome"), [("a/tensor.cl", "UNDECIDED"), ("a/plain.cl", "PASS"), ("b/x.cl", "PASS")]
)
def test_an_edit_that_only_a_skipped_row_may_use_is_no_pass(track, edited, outcome):
    facts = {"A/plain": DEVICE_BOUND | {"kernels": "a/plain.cl"}, "A/tensor": {"family": "A"}}
    hashes = dict.fromkeys(("kernel.a/plain.cl", "kernel.a/tensor.cl", "kernel.b/x.cl"), "1")
    base = side("base", facts, {"A/tensor": "skip"}, **hashes)
    new = side("new", facts, {"A/tensor": "skip"}, **hashes | {f"kernel.{edited}": "2"})
    assert track("ab", base, new).out.splitlines()[-1].startswith(outcome)

import json
import math
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from track_projects import Project
from track_samples import entry, failed, write

from clbench_track.stats.changepoints import find_levels
from clbench_track.stats.creep import find_creeps

FIVE_PERCENT = math.log(1.05)


def noisy(levels, noise=0.005, seed=0):
    return list(np.log(levels) + np.random.default_rng(seed).normal(0, noise, len(levels)))


def steps(outcome):
    return json.loads(outcome.out)["steps"]


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ([1] * 30, []),
        ([1] * 10 + [1.2] * 10 + [0.8] * 10, [10, 20]),
        ([1] * 3 + [1.2] * 3, [3]),
        ([1] * 10 + [2] + [1] * 10, []),
        ([1] * 10 + [2, 2] + [1] * 10, []),
        ([1] * 10 + [2] * 3 + [1] * 10, [10, 13]),
        ([3] + [1] * 10 + [3], []),
        ([1] * 10 + [2, 2], []),
        ([1] * 10 + [2] * 3, [10]),
        ([1] * 10 + [0.5] + [1] * 4 + [1.15] * 10, [15]),
        ([1] * 8 + [1.2, 1, 1] + [1.2] * 10, [11]),
        ([1] * 10 + [1.2, 1.2, 1] + [1.2] * 10, [10]),
        ([1] * 20 + [1.03] * 20, []),
        ([1, 2], []),
    ],
)
@pytest.mark.parametrize("noise", [0, 0.005])
def test_lasting_steps_count_and_outliers_do_not(levels, expected, noise):
    assert find_levels(noisy(levels, noise), FIVE_PERCENT) == expected


def test_noise_alone_rarely_makes_a_step_and_does_not_hide_one():
    flat = [find_levels(noisy([1] * 60, 0.2, seed), FIVE_PERCENT) for seed in range(200)]
    assert np.mean([bool(found) for found in flat]) <= 0.02
    stepped = [find_levels(noisy([1] * 30 + [1.6] * 30, 0.2, seed), FIVE_PERCENT) for seed in range(100)]
    assert np.mean([len(found) == 1 and abs(found[0] - 30) <= 3 for found in stepped]) >= 0.9


def creeps(logs):
    return find_creeps(logs, find_levels(logs, FIVE_PERCENT), FIVE_PERCENT)


def ramp(rise, length):
    return list(np.geomspace(1, rise, length))


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        (ramp(1.3, 30), [(0, 29, 1.3)]),
        (ramp(1.08, 20), [(0, 19, 1.08)]),
        ([1] * 20 + ramp(0.8, 40) + [0.8] * 20, [(20, 59, 0.8)]),
        (ramp(1.2, 20) + [1.2] * 5 + [2] * 10, [(0, 19, 1.2)]),
        (np.repeat(ramp(1.15, 15), 4), [(2, 57, 1.15)]),
        (ramp(1.03, 40), []),
        ([1] * 10 + [1.03] * 10 + [1.09] * 10, []),
        ([1] * 5 + [1.1] * 5 + [1.2] * 5 + [1.3] * 5, []),
    ],
    ids=[
        "steady",
        "slight",
        "between levels",
        "before a step",
        "tiny steps",
        "too slight",
        "two steps",
        "stairs",
    ],
)
@pytest.mark.parametrize("noise", [0, 0.003])
def test_a_slow_creep_is_one_change_and_steps_stay_steps(levels, expected, noise):
    found = [(c.last_old, c.first_new, math.exp(c.after - c.before)) for c in creeps(noisy(levels, noise))]
    assert found == [
        (pytest.approx(a, abs=2), pytest.approx(b, abs=2), pytest.approx(rise, abs=0.015))
        for a, b, rise in expected
    ]


def test_noise_rarely_makes_a_creep_of_a_level_or_a_step():
    for levels in ([1] * 60, [1] * 30 + [1.6] * 30):
        assert sum(bool(creeps(noisy(levels, 0.1, seed))) for seed in range(100)) <= 2


def test_a_creep_and_a_failure_name_their_commits(track):
    for day in range(20):
        flaky = failed("b") if day in (4, 17, 18, 19) else entry("b")
        rows = [entry("a", 100 * 1.02 ** np.clip(day - 4, 0, 10)), flaky]
        write(f"r/{day}.json", rows, commit=f"c{day}", date=f"2025-01-{day + 1:02}")
    found = json.loads(track("history", "r", "--format=json").out)
    assert [(s["previous_commit"], s["commit"], s["gradual"]) for s in found["steps"]] == [
        ("c4", "c14", True)
    ]
    assert [(f["last_good"], f["first_bad"], f["mended"], f["results"]) for f in found["failures"]] == [
        ("c3", "c4", "c5", 1),
        ("c16", "c17", None, 3),
    ]
    assert re.search(r"1 benchmark failing.*creep.*b +3 +c16 +c17 +not yet", track("history", "r").out, re.S)


def settling_from_day_10(device_type):
    """All times rise by a tenth on that day, and the product's again on day 15."""
    for day in range(20):
        time = 110 if day >= 10 else 100
        product = entry("product", time * (1.5 if day >= 15 else 1), role="kernel", flops=1e9)
        context = {"device": "D", "device_type": device_type, "timing.settle": "true" if day >= 10 else ""}
        rows = [product, entry("copy", time, role="kernel", bytes=1e9)]
        write(f"r/{day}.json", rows, commit=f"c{day}", date=f"2025-01-{day + 1:02}", **context)


def test_a_change_of_method_is_named_and_is_no_step_in_the_rows_that_it_reaches(track):
    settling_from_day_10("gpu")
    found = json.loads(track("history", "r", "--format=json").out)
    assert [(step["name"], step["commit"]) for step in found["steps"]] == [
        ("copy", "c10"),
        ("product", "c15"),
    ]
    assert [change["commit"] for change in found["method_changes"]] == ["c10"]
    text = " ".join(track("history", "r").out.split())
    assert text.startswith("D: 20 results, 2 lasting steps")
    assert "At c10, the method of timing changed: settling (none → true)." in text


def test_settling_excuses_nothing_on_a_cpu(track):
    settling_from_day_10("cpu")
    found = json.loads(track("history", "r", "--format=json").out)
    assert ("product", "c10") in [(step["name"], step["commit"]) for step in found["steps"]]
    assert found["method_changes"] == []


def test_commits_are_ordered_by_git_whenever_they_were_measured(track):
    project = Project("project")
    commits = [project.commit({}) for _ in range(8)]
    for index, commit in enumerate(commits):
        context = {
            "commit": commit,
            "date": f"2025-01-{20 - index}T00:00:00Z",
            "kernel.a.cl": str(index >= 5),
        }
        for run in "xy":
            rows = [entry("a", 130 if index >= 5 else 100), entry("b")]
            write(f"project/results/{commit}/{run}.json", rows, device="GPU", **context)
    (step,) = steps(track("history", "project/results", "--format=json"))
    assert (step["name"], step["commit"], step["change"]) == ("a", commits[5], pytest.approx(0.3))
    assert step["file"] == f"project/results/{commits[5]}/x.json"
    text = track("history", "project/results").out
    assert re.search(rf"a +100 µs +130 µs +\+30\.0% +{commits[4][:10]} +{commits[5][:10]}\n.*a\.cl", text)


@pytest.mark.parametrize("dated", [True, False])
def test_without_commits_dates_give_the_order_and_then_names(track, dated):
    for day in range(1, 13):
        context = {"date": f"2019-03-{day:02} 10:00:00"} if dated else {}
        write(f"r/run{13 - day if dated else day}.json", [entry("a", 50 if day > 8 else 100)], **context)
    (step,) = steps(track("history", "r", "--format=json"))
    assert (step["file"], step["commit"], step["change"]) == (f"r/run{4 if dated else 9}.json", None, -0.5)
    said = " ".join(track("history", "r").out.split())
    assert "No commit was found in these files, so dates set their order" in said and "commit_key" in said


@pytest.mark.parametrize(
    "other",
    [
        {"device": "B"},
        {"GPU architecture": "HOPPER90"},
        {"num_cpus": 64},
        {"command_id": "1"},
        {"cache": "warm"},
        {"flush_size": "1"},
        {"params": "a.cl:TILE=8"},
        {"family_flags": "radius", "radius": "3"},
        {"label": "x"},
        {"source": "vendor"},
    ],
)
def test_other_devices_and_settings_are_not_steps(track, other):
    for index in range(12):
        write(
            f"r/{index}.json",
            [entry("a", 100 if index < 6 else 10)],
            **{"num_cpus": 4} | (other if index >= 6 else {}),
        )
    assert steps(track("history", "r", "--format=json")) == []


def test_threshold_filter_and_too_little_data(track):
    for index in range(8):
        write(f"r/{index}.json", [entry(name, 100 if index < 4 else 103) for name in "ab"])
    assert "8 results, no lasting step" in track("history", "r").out
    assert [
        s["name"] for s in steps(track("history", "r", "--threshold=2", "--filter=b", "--format=json"))
    ] == ["b"]
    assert "too few to judge" in track("history", "r/0.json").out
    assert track("history", "r", "--filter=zzz").status == 2


def write_series(*results, folder="r"):
    """One file a day, from pairs of entries and context."""
    for day, (entries, context) in enumerate(results, 1):
        write(f"{folder}/{day:02}.json", entries, date=f"2025-01-{day:02}", **context)


@pytest.mark.parametrize("key", ["driver", "library_build_type", "version.fmt"])
def test_an_upgrade_is_a_step_but_two_setups_in_turn_are_two_series(track, key):
    old, new = (([entry("a", time)], {key: value}) for time, value in ((100, "x"), (200, "y")))
    write_series(*[old] * 6, *[new] * 6, folder="upgraded")
    (step,) = steps(track("history", "upgraded", "--format=json"))
    assert step["change"] == 1 and step["differences"][0].endswith("(x → y)")

    write_series(*([old] * 3 + [new] * 3) * 2, folder="in-turn")
    text = track("history", "in-turn").out
    assert re.findall(rf"{key}: (.): 6 results, no lasting step", text) == ["x", "y"]


@pytest.mark.parametrize(
    ("names", "config"),
    [
        ([f"RX 6600 (radeonsi, LLVM 17.0.6, DRM 3.57, 6.8.0-{n})" for n in (40, 41)], ""),
        (["gfx1030", "RX 6800"], '[devices]\n"RX 6800" = ["gfx1030"]'),
        (["A", "C"], '[devices]\nA = "B"\nC = "D"\nB = "D"'),
    ],
)
def test_a_device_is_followed_through_a_change_of_name(track, names, config):
    Path("clbench-track.toml").write_text(config)
    write_series(*(([entry("a", 100 * (1 + (i > 4)))], {"device": names[i > 4]}) for i in range(10)))
    (step,) = steps(track("history", "r", "--format=json"))
    assert (step["file"], step["change"], step["device"]) == ("r/06.json", 1, names[1])
    assert step["differences"][0].startswith("device name (")


def test_a_rename_is_pointed_out_and_its_hint_follows_it(track):
    old, new = entry("reduce/4096", 100), entry("reduce/n:4096/manual_time", 200)
    write_series(*(([old if i < 5 else new, entry("b")], {"commit": f"c{i}"}) for i in range(10)))
    text = " ".join(track("history", "r").out.split())
    assert "At c5, reduce/4096 ended and reduce/n:4096 began." in text

    Path("gate.toml").write_text(f"[renames]\n{text.partition('can follow: ')[2]}")
    document = json.loads(track("history", "r", "--config=gate.toml", "--format=json").out)
    assert [(s["name"], s["commit"], s["change"]) for s in document["steps"]] == [(new["name"], "c5", 1)]
    assert document["turnovers"] == []


@pytest.mark.parametrize(("time", "changes"), [(25, []), (50, [1])])
@pytest.mark.parametrize("stated", [True, False])
def test_where_the_work_changed_the_rate_is_judged(track, time, changes, stated):
    def result(time, items):
        facts = {"role": "kernel", "items": items} if stated else {}
        return [entry("a", time, items_per_second=items / time * 1e6, **facts)], {}

    write_series(*[result(100, 4000)] * 5, *[result(time, 1000)] * 5)
    found = steps(track("history", "r", "--format=json"))
    assert [step["change"] for step in found] == changes
    assert all("0.25 times as much" in step["differences"][0] for step in found)


@pytest.fixture
def branched(track):
    """Five fast commits on main, four slow ones on a branch, and five more fast ones on main."""
    project = Project("project")

    def git(*arguments):
        identity = "-c", "user.name=t", "-c", "user.email=t@example.org"
        subprocess.run(["git", "-C", "project", *identity, *arguments], check=True, capture_output=True)

    def results(count, time):
        return [([entry("a", time)], {"commit": project.commit({"a": time})}) for _ in range(count)]

    early = results(5, 100)
    git("branch", "-M", "main")
    git("switch", "-c", "side")
    slow = results(4, 200)
    git("switch", "main")
    write_series(*early, *slow, *results(5, 100))
    return git


@pytest.mark.parametrize(
    "then",
    [
        [],
        ["merge --no-ff -s ours side"],
        ["switch --detach main~7"],
        ["switch --orphan results"],
        ["branch -D side", "reflog expire --expire=now --all", "gc --prune=now"],
    ],
    ids=["unmerged", "merged", "old-head", "results-branch", "deleted"],
)
def test_only_the_first_parent_line_counts(track, branched, then):
    for command in then:
        branched(*command.split())
    text = " ".join(track("history", "r", "--repo=project").out.split())
    assert "10 results, no lasting step" in text and "Left out: 4 results" in text


def test_another_branch_can_be_followed(track, branched):
    (step,) = steps(track("history", "r", "--repo=project", "--branch=side", "--format=json"))
    assert (step["file"], step["change"]) == ("r/06.json", 1)
    outcome = track("history", "r", "--repo=project", "--branch=absent")
    assert outcome.status == 2 and "absent is not a revision" in outcome.err


def test_a_repository_that_git_refuses_is_named(track, branched, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "dubious ownership" in track("history", "r", "--repo=project").err

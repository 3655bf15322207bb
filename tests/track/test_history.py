import json
import math
import re

import numpy as np
import pytest
from track_projects import Project
from track_samples import entry, write

from clbench_track.history.changepoints import find_levels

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


@pytest.mark.parametrize("other", [{"device": "B"}, {"cache": "warm"}, {"label": "x"}, {"source": "vendor"}])
def test_other_devices_and_settings_are_not_steps(track, other):
    for index in range(12):
        write(f"r/{index}.json", [entry("a", 100 if index < 6 else 10)], **(other if index >= 6 else {}))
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

"""After a recording, each new lasting step or creep is announced once."""

import random
from pathlib import Path

import pytest
from track_projects import Project, git
from track_samples import entry, write

from clbench_track.analysis.history.new_steps import find_new_steps
from clbench_track.analysis.history.series import build_series
from clbench_track.base.renames import Renames
from clbench_track.results.read.files import read_results


@pytest.mark.parametrize(
    ("levels", "announced"),
    [
        ([100] * 8 + [130] * 12, 1),
        ([100] * 8 + [130] * 4 + [170] * 8, 2),
        ([100] * 8 + [130] * 2 + [100] * 8, 0),
        ([100] * 8 + [105.2] * 25, 1),
        ([100] * 8 + [100 * 1.01**n for n in range(20)] + [121] * 6, 1),
    ],
    ids=["step", "two steps", "outliers", "barely", "creep"],
)
def test_each_change_is_new_at_one_commit(track, levels, announced):
    noise = random.Random(1)
    for index, level in enumerate(levels):
        write(f"results/{index:02}.json", [entry("a", level * noise.uniform(0.995, 1.005))])
    runs, found = read_results(Path("results")), 0
    for length in range(1, len(runs) + 1):
        (series,) = build_series(runs[:length], [Path()], Renames())
        found += len(find_new_steps(series, runs[length - 1 : length].__contains__, ["a"], lambda _: 0.05))
    assert found == announced


def test_record_fails_once_and_only_for_a_slowdown_that_the_gate_would_fail(track, monkeypatch):
    project = Project("project")
    monkeypatch.chdir(project.folder)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "../summary.md")
    with Path("clbench-track.toml").open("a") as config:
        config.write('ignore = ["ignored"]\n[thresholds]\nlenient = 80\n')
    statuses = []
    for index in range(8):
        early, late = (150 if index >= first else 100 for first in (3, 4))
        rows = dict.fromkeys(["ignored", "lenient", "meant", "ceiling"], early)
        project.commit(rows | {"gain": 1 / early, "loss": late}, facts={"ceiling": {"role": "ceiling"}})
        if index == 3:
            git(".", "commit", "--amend", "--message=change\n\nAccept-Slowdown: meant")
        for _ in range(2 if index == 6 else 1):  # as a re-run does
            statuses.append(track("record", "--store=bench", "--runs=1").status)
    assert statuses == [0, 0, 0, 0, 0, 0, 1, 0, 0]
    _, passed, failed = Path("../summary.md").read_text().split("### Fake GPU: ")
    assert passed.startswith("3 new lasting steps") and "FAIL" not in passed
    assert "loss" in failed and git(".", "rev-parse", "--short=10", "HEAD~3") in failed and "FAIL" in failed

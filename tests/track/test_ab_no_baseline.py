"""`ab` where BASE has nothing to measure."""

from pathlib import Path

import pytest
from track_projects import Project


@pytest.mark.parametrize(
    ("base", "broken", "reason"), [({"a": 1}, True, "does not build"), ({}, False, "lists none")]
)
def test_new_runs_alone_and_fails_only_for_its_own_faults(track, monkeypatch, base, broken, reason):
    project = Project("project")
    monkeypatch.chdir(project.folder)
    before = project.commit(base, broken=broken)
    project.commit({"a": 1})
    outcome = track("ab", before, "HEAD", "--output=../summary.md")
    summary = Path("../summary.md").read_text()
    assert outcome.status == 0 and f"no baseline: BASE {reason}" in summary and "**UNDECIDED" in summary
    assert "oops" not in summary and ("oops" in outcome.err) == broken
    for flag, status in (("--strict", 3), ("--base-flag=--size=1", 2), ("--bisect", 128)):
        assert track("ab", before, "HEAD", flag).status == status
    assert track("ab", before, project.commit({"a": "wrong"})).status == 1
    assert track("ab", before, project.commit({"a": 1}, broken=True)).status == 2

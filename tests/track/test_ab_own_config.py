"""Each revision is built and run by its own configuration, and NEW's sets the gate."""

from pathlib import Path

import pytest
from track_projects import Project

CONFIG = Path("clbench-track.toml")


@pytest.fixture
def project(track, monkeypatch):
    project = Project("project")
    monkeypatch.chdir(project.home)
    return project


def test_a_renamed_executable_is_compared(track, project):
    project.commit({"a": 100})
    CONFIG.write_text('build = "cp wrapper perf && cp plan perf.plan"\nexecutable = "perf"\n')
    project.commit({"a": 100})
    assert track("ab", "HEAD~1", "HEAD", "--strict").status == 0


def test_a_slowdown_in_the_build_line_fails(track, project):
    project.commit({"a": 100})
    CONFIG.write_text(
        CONFIG.read_text().replace("build.sh", "build.sh && sed -i s/:.100/:200/ out/bench.plan")
    )
    assert track("ab", "HEAD").status == 1
    assert "1 faster" in track("ab", ".", "HEAD").out


def test_the_policy_is_that_of_new(track, project):
    plain = CONFIG.read_text()
    base = project.commit({"a": 100})
    CONFIG.write_text(plain + "threshold = 50\n")
    lenient = project.commit({"a": 120})
    CONFIG.write_text(plain)
    assert track("ab", base, lenient).status == 0
    assert track("ab", lenient, project.commit({"a": 150})).status == 1


@pytest.mark.parametrize("text", [None, "threshold = 5\n", "not TOML"])
def test_a_base_with_no_usable_configuration_gets_that_of_new(track, project, text):
    plain = CONFIG.read_text()
    CONFIG.write_text(text) if text else CONFIG.unlink()
    base = project.commit({"a": 100})
    CONFIG.write_text(plain)
    project.commit({"a": 200})
    assert track("ab", base, "HEAD").status == 1
    assert track("ab", "HEAD", base).status == (2 if text == "not TOML" else 0)

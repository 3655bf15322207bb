import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from clbench_track.cli import main

sys.path.insert(0, str(Path(__file__).parent))  # for track_samples and track_projects


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def track(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder, with a cache of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from clbench_track.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def track(capsys, tmp_path, tmp_path_factory, monkeypatch):
    """Runs a command in this process, in an empty folder, with a cache of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.setenv("POCL_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "pocl"))
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def tune(track):
    """Tunes fake_suite.py, which behaves as `rows` say."""

    def run(rows, *flags, **context):
        Path("suite.json").write_text(json.dumps({"rows": rows, "context": context}))
        Path("jobs.log").write_text("")
        script = Path(__file__).with_name("fake_suite.py")
        Path("suite").write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{script}" "$@"\n')
        Path("suite").chmod(0o755)
        return track("tune", "--executable=./suite", "--jobs=2", *flags)

    return run

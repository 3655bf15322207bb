import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from clbench_track.base.names import short_name
from clbench_track.cli import main
from clbench_track.subjects.application import layer

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/track"))  # for track_projects


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def result(self):
        return json.loads(Path("run.json").read_text())

    @property
    def rows(self):
        return {short_name(row["name"]): row for row in self.result["benchmarks"]}


@pytest.fixture
def application(clbench):
    return clbench.parent / "tests/profile/application"


@pytest.fixture(params=[(), ("--preload",)], ids=["layer", "preload"])
def way(request):
    """The options for each way in which the layer gets into an application."""
    return request.param


@pytest.fixture
def track(clbench, capfd, tmp_path, tmp_path_factory, monkeypatch):
    """Runs a command in an empty folder: in this process or, with `apart`, in one of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLBENCH_LAYER", str(clbench.parent / "layer/libclbench_layer.so"))
    monkeypatch.setenv(
        "POCL_CACHE_DIR", os.getenv("POCL_CACHE_DIR", f"{tmp_path_factory.getbasetemp()}/pocl")
    )
    monkeypatch.setattr(layer, "_CACHES", ("CUDA_CACHE_PATH",))  # or PoCL would compile in every test
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))

    def run(*arguments, apart=False, **how):
        words = list(map(str, arguments))
        if apart:
            status = subprocess.run([sys.executable, ROOT / "tools/track", *words], **how).returncode
        else:
            status = main(words)
        return Outcome(status, *capfd.readouterr())

    return run


@pytest.fixture
def profile(track):
    def run(*command, options=(), **how):
        return track("profile", "-o", "run.json", *options, "--", *command, **how)

    return run

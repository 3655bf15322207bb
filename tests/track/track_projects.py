"""Fake benchmark executables, and git projects that build them."""

import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TRACK = [sys.executable, str(ROOT / "tools/track")]
_FAKE = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("fake_clbench.py"))])
_WRAPPER = f'#!/bin/sh\nexec {_FAKE} "$0.plan" "$@"\n'


def fake(name, benchmarks, **plan):
    """An executable in the current folder. Every run of it is logged for `calls`."""
    path = Path(name).absolute()
    path.write_text(_WRAPPER)
    path.chmod(0o755)
    Path(f"{path}.plan").write_text(_plan(benchmarks, Path.cwd(), **plan))
    return path


def calls(folder=Path()):
    log = folder / "calls.log"
    return [json.loads(line) for line in log.read_text().split("\n")[:-1]] if log.exists() else []


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def git(folder, *arguments, check=True):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    done = subprocess.run(["git", *identity, *arguments], cwd=folder, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


class Project:
    """An outside project in git. Its build copies a plan beside the fake, and fails if `broken` exists."""

    def __init__(self, folder, subfolder=""):
        self.folder = Path(folder).absolute()
        self.home = self.folder / subfolder
        self.home.mkdir(parents=True)
        git(self.folder, "init", "--quiet")
        (self.folder / ".gitignore").write_text("out/\nresults/\n")
        (self.home / "wrapper").write_text(_WRAPPER)
        (self.home / "wrapper").chmod(0o755)
        (self.home / "build.sh").write_text(
            "if [ -e broken ]; then echo 'main.cpp:1: error: oops'; exit 1; fi\n"
            "mkdir -p out && cp wrapper out/bench && cp plan out/bench.plan\n"
        )
        (self.home / "clbench-track.toml").write_text('build = "sh build.sh"\nexecutable = "out/bench"\n')

    def edit(self, benchmarks, **plan):
        (self.home / "plan").write_text(_plan(benchmarks, self.folder.parent, **plan))

    def commit(self, benchmarks, broken=False, **plan):
        self.edit(benchmarks, **plan)
        (self.home / "broken").unlink(missing_ok=True)
        if broken:
            (self.home / "broken").touch()
        git(self.folder, "add", "--all")
        git(self.folder, "commit", "--quiet", "--allow-empty", "--message=change")
        return git(self.folder, "rev-parse", "HEAD")


def _plan(benchmarks, log_folder, **plan):
    return json.dumps({"benchmarks": benchmarks, "log": str(log_folder / "calls.log"), **plan})

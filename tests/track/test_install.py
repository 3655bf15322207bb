"""Installs the package as users do, with no network, and runs it outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest
from track_projects import ROOT, git
from track_samples import write_side

from clbench_track import __version__

OFFLINE = ["--quiet", "--no-index", "--no-build-isolation", "--no-cache-dir"]


@pytest.fixture
def source(track):
    leftovers = shutil.ignore_patterns("__pycache__", "*.egg-info", ".*")
    for folder in ("tools", "results"):
        shutil.copytree(ROOT / folder, Path("source", folder), ignore=leftovers, symlinks=True)
    return Path("source").absolute()


def run(*command):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)


def install_and_compare(requirement):
    venv.create("venv", system_site_packages=True)
    assert run("venv/bin/python", "-m", "pip", "install", *OFFLINE, requirement).returncode == 0
    shutil.rmtree("source")
    assert run("venv/bin/clbench-track", "--version").stdout == f"clbench-track {__version__}\n"
    sides = write_side("base", {"a": 100}), write_side("new", {"a": 150})
    done = run("venv/bin/clbench-track", "compare", *sides, "--format=html", "--output=page.html")
    assert done.returncode == 1 and "+50.0%" in done.stdout
    assert "+50.0%" in Path("page.html").read_text()
    table = run("venv/bin/clbench-track", "report", sides[0], "--reference", "--format=text").stdout
    assert "NVIDIA H200 · reference" in table and "/cublas/" in table


def test_from_a_wheel(source):
    package = source / "tools/clbench_track"
    expected = {str(path.relative_to(package.parent)) for path in package.rglob("*") if path.is_file()}
    assert run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--no-deps", source / "tools").returncode == 0
    (wheel,) = Path().glob("clbench_track-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert expected - set(archive.namelist()) == set()
    install_and_compare(wheel)


def test_from_a_git_url(source):
    git(source, "init", "--quiet")
    git(source, "add", "--all")
    git(source, "commit", "--quiet", "--message=release")
    install_and_compare(f"git+{source.as_uri()}#subdirectory=tools")

"""Runs the example that opens a page of the manual, in a stand-in for a built checkout."""

import re
import shutil
import subprocess
from pathlib import Path

import support

PAGES = sorted((support.ROOT / "docs").glob("*.md"))
_OPENING = re.compile(r"```(\w+)\n(.*?)```\n(?:\n```\n(.*?)```)?", re.S)


def opening(page):
    """The first block's language and text, and the output that is shown straight after it."""
    return _OPENING.search(page.read_text(encoding="utf-8")).groups(default="")


def run(script, clbench, folder):
    for name in ("tools", "kernels", "results"):
        (folder / name).symlink_to(support.ROOT / name)
    (folder / "build").symlink_to(clbench.parent)
    (folder / "clbench").symlink_to(clbench)
    shutil.copytree(support.ROOT / "examples", folder / "examples")
    support.run("git", "init", "--quiet", folder)
    status = int(stated[1]) if (stated := re.search(r"# exits (\d+)", script)) else 0
    # A cache of its own keeps it from waiting for another test's lock. Compiled kernels can still be shared.
    own = {"XDG_CACHE_HOME": folder / ".cache", "POCL_CACHE_DIR": Path.home() / ".cache/pocl/kcache"}
    done = support.run("bash", "-ec", script, status=status, cwd=folder, env=own, stderr=subprocess.STDOUT)
    return done.stdout

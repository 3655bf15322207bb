"""Builds a part of clbench, where these tools run from a checkout of it."""

import subprocess
from pathlib import Path

from clbench_track.base.errors import TrackError

CHECKOUT = Path(__file__).resolve().parents[3]


def build_here(target: str, advice: str, *options: str) -> None:
    argv = [f"{CHECKOUT}/tools/build", f"{CHECKOUT}/build", f"clbench_{target}", *options]
    if subprocess.run(argv, stdin=subprocess.DEVNULL, check=False).returncode:
        raise TrackError(f"the {target} does not build. {advice}")

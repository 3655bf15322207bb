"""Finds the program behind --simulate, so that both sides of a comparison use the same one."""

import os
import subprocess
from pathlib import Path

from clbench_track.base.errors import TrackError

_VARIABLE = "CLBENCH_SIMULATOR"
_CHECKOUT = Path(__file__).resolve().parents[3]


def offer_simulator() -> None:
    """In clbench's own folder it is built from there. An installed harness looks for it on the PATH."""
    if os.environ.get(_VARIABLE) or not (_CHECKOUT / "simulator/CMakeLists.txt").is_file():
        return
    command = [
        f"{_CHECKOUT}/tools/build",
        f"{_CHECKOUT}/build",
        "clbench_simulator",
        "-DCLBENCH_SIMULATOR=ON",
    ]
    if subprocess.run(command, stdin=subprocess.DEVNULL, check=False).returncode:
        raise TrackError(
            "the simulator does not build. It needs Oclgrind, which Debian 12 and Ubuntu 24.04 have:"
            f" run {_CHECKOUT}/tools/install-deps simulate"
        )
    os.environ[_VARIABLE] = str(_CHECKOUT / "build/clbench-simulator")

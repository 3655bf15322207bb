"""Finds the program behind --simulate, so that both sides of a comparison use the same one."""

import os

from clbench_track.subjects.own_build import CHECKOUT, build_here

_VARIABLE = "CLBENCH_SIMULATOR"


def offer_simulator() -> None:
    """In clbench's own folder it is built from there. An installed harness looks for it on the PATH."""
    if os.environ.get(_VARIABLE) or not (CHECKOUT / "simulator/CMakeLists.txt").is_file():
        return
    install = f"{CHECKOUT}/tools/install-deps simulate"
    advice = f"It needs Oclgrind, which Debian 12 and Ubuntu 24.04 have: run {install}"
    build_here("simulator", advice, "-DCLBENCH_SIMULATOR=ON")
    os.environ[_VARIABLE] = str(CHECKOUT / "build/clbench-simulator")

"""Finds the layer, and puts it between an application and its driver."""

import ctypes
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell
from clbench_track.subjects.own_build import CHECKOUT, build_here

FOLDER_VARIABLE = "CLBENCH_PROFILE_FOLDER"
READS_VARIABLE = "CLBENCH_PROFILE_READS"  # 1 has the layer digest what is read back, which spoils the times

_NAME = "libclbench_layer.so"
# Where the drivers of PoCL, NVIDIA, Intel, AMD and Mesa keep compiled programs.
_CACHES = (
    "POCL_CACHE_DIR",
    "CUDA_CACHE_PATH",
    "NEO_CACHE_DIR",
    "AMD_COMGR_CACHE_DIR",
    "MESA_SHADER_CACHE_DIR",
)


def find_layer() -> Path:
    if given := os.environ.get("CLBENCH_LAYER"):
        if not Path(given).is_file():
            raise TrackError(f"CLBENCH_LAYER is {given}, which is no file; it should name {_NAME}")
        return Path(given).absolute()
    if (CHECKOUT / "layer/CMakeLists.txt").is_file():
        return _built_in_checkout()
    patterns = f"lib*/clbench/{_NAME}", f"lib/*/clbench/{_NAME}"
    if found := next((path for top in _prefixes() for each in patterns for path in top.glob(each)), None):
        return found.absolute()
    raise TrackError(
        f"profiling needs {_NAME}, which comes with clbench. Install the clbench package (.deb), or run"
        " `cmake --install` in a build of it. Under another prefix, put its bin on the PATH, or name the file"
        " in CLBENCH_LAYER."
    )


def layer_environment(layer: Path, folder: Path, preload: bool, traced: int = 0) -> dict[str, str]:
    """For a process that is to write its journal in `folder`, with its first `traced` commands one by one."""
    environment = {**os.environ, FOLDER_VARIABLE: str(folder), "CLBENCH_PROFILE_TRACE": str(traced)}
    # In the C locale, Python sets this for itself and its children.
    if b"\0LC_CTYPE=" not in b"\0" + Path("/proc/self/environ").read_bytes():
        environment.pop("LC_CTYPE", None)
    if re.search(r"[\s:]", str(layer)):  # these part the entries of the lists below, and cannot be escaped
        (folder / _NAME).symlink_to(layer)
        layer = folder / _NAME
    if preload or not _loader_has_layers():
        # After the user's own, since a sanitizer's library must come first.
        environment["LD_PRELOAD"] = _listed(environment.get("LD_PRELOAD"), str(layer))
    else:
        # First, which is next to the driver. And ocl-icd cuts the variable short there, for every child.
        environment["OPENCL_LAYERS"] = _listed(str(layer), environment.get("OPENCL_LAYERS"))
    return environment


def cache_variables(folder: Path) -> dict[str, str]:
    """Each revision needs a cache of its own: NVIDIA's driver knows a program by its text and options, and
    misses an edited header."""
    return dict.fromkeys(_CACHES, str(folder))


def _listed(*paths: str | None) -> str:
    return ":".join(filter(None, paths))


def _loader_has_layers() -> bool:
    """Looks into the loader's file, since to ask it would start the drivers."""
    try:
        ctypes.CDLL("libOpenCL.so.1")
    except OSError:
        return True  # the application must bring its own, which is probably a recent one
    loaded = re.findall(rb"(/.*/libOpenCL\.so[.0-9]*)$", Path("/proc/self/maps").read_bytes(), re.MULTILINE)
    return any(b"OPENCL_LAYERS" in Path(os.fsdecode(path)).read_bytes() for path in set(loaded))


def _built_in_checkout() -> Path:
    layer = CHECKOUT / "build/layer" / _NAME
    if not layer.is_file():
        tell("Building the layer")
        build_here("layer", "Run tools/run once to install what is missing")
    return layer


def _prefixes() -> Iterator[Path]:
    if program := shutil.which("clbench"):
        yield Path(program).resolve().parent.parent
    yield from map(Path, filter(None, os.environ.get("CMAKE_PREFIX_PATH", "").split(os.pathsep)))
    yield from map(Path, (sys.prefix, os.path.expanduser("~/.local"), "/usr/local", "/usr"))  # noqa: PTH111

"""The user's cache folder, and the locks that keep two measurements from disturbing each other."""

import fcntl
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell


def cache_folder() -> Path:
    """In containers the home folder is often absent or read-only; a private temporary one stands in."""
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clbench-track"
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder.resolve()
    folder = Path(tempfile.gettempdir()) / f"clbench-track-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise TrackError(f"{folder} belongs to another user; set XDG_CACHE_HOME to a folder of your own")
    return folder


def exclusive_machine() -> AbstractContextManager[None]:
    """Waits for the user's other `record` or `ab` on this host; a cluster's nodes may share the folder."""
    waiting = "Waiting for another record or ab to finish, since each would disturb the other's times."
    return _lock(f"host-{quote(socket.gethostname(), safe='')}", waiting)


def exclusive_builds() -> AbstractContextManager[None]:
    return _lock("builds", "Waiting for an ab on another host, which is using the same cache of builds.")


@contextmanager
def _lock(name: str, waiting: str) -> Iterator[None]:
    """The system frees the lock however its holder ends."""
    with (cache_folder() / f"{name}.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            tell(waiting)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield

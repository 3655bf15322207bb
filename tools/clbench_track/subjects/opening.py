"""Finds out what kind of subject an invocation starts."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from clbench_track.base.errors import TrackError
from clbench_track.subjects.application.application import Application
from clbench_track.subjects.harness import HarnessSuite
from clbench_track.subjects.ordinary import OrdinarySuite
from clbench_track.subjects.subject import Invocation, Subject
from clbench_track.subjects.suite import Suite
from clbench_track.subjects.worker import LostError, Message, Worker


@contextmanager
def open_subject(
    invocation: Invocation, base: Subject | None = None, only_prose_differs: bool = False
) -> Iterator[Subject]:
    """Runs it as far as it takes to learn its rows' names. `base` is what it will be compared with."""
    if invocation.script:
        with tempfile.TemporaryDirectory(prefix="clbench-track-") as cache:
            application = Application(invocation, invocation.script, Path(cache), base)
            application.compare_with_base(only_prose_differs)
            yield application
    else:
        yield _open_suite(invocation)


def list_devices(invocation: Invocation) -> list[Message]:
    with closing(Worker(replace(invocation, device=None))) as worker:
        try:
            devices: list[Message] = worker.hello()["devices"]
        except LostError as lost:
            _require_success(invocation, lost)
            raise TrackError(f"--device=all: {not_on_harness(invocation)}") from None
    if not devices:
        raise TrackError(f"{invocation.executable} finds no OpenCL device")
    return devices


def not_on_harness(invocation: Invocation) -> str:
    return f"{invocation.executable} is not built on the harness of clbench 0.2 or later"


def _open_suite(invocation: Invocation) -> Suite:
    with closing(Worker(invocation)) as worker:
        try:
            ready = worker.ready()
        except LostError as lost:
            _require_success(invocation, lost)
            return OrdinarySuite(invocation, lost.ending)
    return HarnessSuite(invocation, ready["cases"], ready["context"])


def _require_success(invocation: Invocation, lost: LostError) -> None:
    if lost.ending.status is None:
        raise TrackError(f"{invocation.executable} {lost}; has the driver hung?")
    if lost.ending.status != 0:
        raise lost.ending.as_error(invocation.executable)

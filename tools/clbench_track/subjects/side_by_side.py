"""Runs untimed jobs at once, since each mostly compiles or waits for the device."""

from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from clbench_track.subjects.subject import CrowdedOutError, Manner

_Job = TypeVar("_Job")
_Value = TypeVar("_Value")


def side_by_side(do: Callable[[_Job, Manner], _Value], jobs: Sequence[_Job]) -> list[_Value]:
    """A device may admit one process at a time. A job that it turns away is done afterwards, alone."""

    def in_company(job: _Job) -> _Value | CrowdedOutError:
        try:
            return do(job, Manner(has_company=True))
        except CrowdedOutError as refusal:
            return refusal

    with ThreadPool(len(jobs)) as threads:  # which, unlike an executor's, do not hold up an interrupt
        outcomes = threads.map(in_company, jobs)
    return [
        do(job, Manner()) if isinstance(outcome, CrowdedOutError) else outcome
        for job, outcome in zip(jobs, outcomes, strict=True)
    ]

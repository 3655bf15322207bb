"""Runs jobs at once, since each mostly compiles, works on the host or waits for the device."""

from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar, cast

from clbench_track.subjects.company import Company
from clbench_track.subjects.subject import CrowdedOutError, Manner

_Job = TypeVar("_Job")
_Value = TypeVar("_Value")
_Other = TypeVar("_Other")


def at_once(do: Callable[[_Job], _Value], jobs: Sequence[_Job]) -> list[_Value]:
    with ThreadPool(len(jobs)) as threads:  # which, unlike an executor's, do not hold up an interrupt
        return threads.map(do, jobs)


def side_by_side(do: Callable[[_Job, Manner], _Value], jobs: Sequence[_Job]) -> list[_Value]:
    """A device may admit one process at a time. A job that it turns away is done afterwards, alone."""
    manner = Manner(company=Company())

    def in_company(job: _Job) -> _Value | CrowdedOutError:
        try:
            return do(job, manner)
        except CrowdedOutError as refusal:
            return refusal

    return [
        do(job, Manner()) if isinstance(outcome, CrowdedOutError) else outcome
        for job, outcome in zip(jobs, at_once(in_company, jobs), strict=True)
    ]


def beside(first: Callable[[Manner], _Value], second: Callable[[Manner], _Other]) -> tuple[_Value, _Other]:
    """The same, for two jobs of different kinds."""
    one, other = side_by_side(lambda job, manner: job(manner), (first, second))
    return cast(_Value, one), cast(_Other, other)

"""Checks NEW on the shapes of `--check`, since the timed ones hide a kernel's faults at its edges."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from clbench_track.analysis.ab.described import Described
from clbench_track.analysis.compare.policy import Policy
from clbench_track.analysis.compare.verdicts import Judgement, Verdict
from clbench_track.base.names import listed_name
from clbench_track.base.progress import step, summed
from clbench_track.base.units import count, some
from clbench_track.results.document import Document
from clbench_track.results.model import Result, Status
from clbench_track.results.read.files import to_result
from clbench_track.subjects.side_by_side import side_by_side
from clbench_track.subjects.subject import Manner, Progress, Subject, without_turns

_UNDESCRIBED = "NEW ended before it had named its awkward shapes, so none was checked"
_MOST_PROCESSES = 4


@dataclass(frozen=True)
class Checked:
    failures: dict[str, Judgement] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


def check_awkward(
    subject: Subject,
    base: Result | None,
    new: Result | None,
    is_filtered: bool,
    policy: Policy,
    manner: Manner,
) -> Checked:
    """Takes the sides' descriptions. Where the user has filtered the rows, other variants are left out."""
    if new is None:
        return Checked(doubts=(_UNDESCRIBED,) * subject.is_on_harness)
    if new.context.get("verified") == "false":
        return Checked()
    families = _changed_families(Described(base, new)) if base else {row.family for row in new.rows.values()}
    variants = {(row.family, row.variant) for row in new.rows.values()}
    names = [
        row.name
        for row in subject.awkward
        if row.family in families
        and (not is_filtered or (row.family, row.variant) in variants)
        and row.name == listed_name(row.name)  # a request for it covers its namesakes
        and row.name not in new.rows
        and not policy.ignores(row.name)
    ]
    if not names:
        return Checked()
    # A GPU would only switch between processes, and there the harness compiles on all cores by itself.
    cores = len(os.sched_getaffinity(0)) if new.context.get("device_type") == "cpu" else 1
    document = _check(subject, names, min(cores, _MOST_PROCESSES), manner)
    failures = {
        name: Judgement(name, Verdict.FAILED, f"fails --check: {message}", policy.threshold_for(name))
        for name, message in document.failures().items()
    }
    right = [row for row in to_result(document).rows.values() if row.status is Status.OK]
    of = some(sorted({row.family for row in right}))
    return Checked(
        failures, (f"NEW is right on {count(len(right), 'awkward shape')} of {of}.",) * bool(right)
    )


def _check(subject: Subject, names: Sequence[str], processes: int, manner: Manner) -> Document:
    """Each process gets neighbouring rows, which share most of their programs."""
    size = math.ceil(len(names) / processes)
    shares = [names[first : first + size] for first in range(0, len(names), size)]

    def check(job: tuple[Sequence[str], Progress], manner: Manner) -> Document:
        share, show = job
        return without_turns(subject.measurement(share, replace(manner, only_checks=True), math.inf, show))

    with step("Checking NEW on awkward shapes", len(names), fleeting=True) as show:
        jobs = list(zip(shares, summed(show, len(shares)), strict=True))
        documents = side_by_side(check, jobs) if len(jobs) > 1 else [check(jobs[0], manner)]
    return replace(documents[0], entries=[entry for document in documents for entry in document.entries])


def _changed_families(described: Described) -> set[str]:
    rows, files = described.new.rows.values(), described.changed_kernels
    # A file that no timed row uses may be one that only awkward shapes do.
    is_traceable = described.same_host and files <= {file for row in rows for file in row.kernels}
    return {
        row.family
        for row in rows
        if not is_traceable or described.base.rows.get(row.name) != row or not files.isdisjoint(row.kernels)
    }

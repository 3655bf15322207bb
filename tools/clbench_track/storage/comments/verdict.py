"""Posts a verdict, or the lack of one."""

from pathlib import Path

from clbench_track.base import escape
from clbench_track.base.decode import read_bytes, to_text
from clbench_track.base.errors import TrackError, blaming
from clbench_track.base.output import tell
from clbench_track.storage.comments.api import ServiceError, with_retries
from clbench_track.storage.comments.services import Job
from clbench_track.storage.comments.summary import add_to_job_summary

_MOST_CHARACTERS = 65_000  # a comment on GitHub holds 65,536, and ours has a heading
_PENDING = "**There is no verdict yet.** The benchmarks are running, or their job was stopped.\n"
_NO_VERDICT = "**The benchmarks could not be compared.** The job's log says why.\n"


def post_verdict(job: Job, name: str, path: Path | None) -> None:
    """With no `path`, it says that the verdict is pending."""
    verdict = _NO_VERDICT if path else _PENDING
    try:
        if path and path.exists():  # a gate that broke down wrote none
            verdict = _read_verdict(path)
    finally:  # the last verdict must not stay up, even if this one cannot be read
        _post(job, name, verdict, is_pending=not path)


def _read_verdict(path: Path) -> str:
    with blaming(path):
        text = to_text(read_bytes(path, 1 << 20))
    verdict = escape.without_actions(text)  # a fork may have written it
    if len(verdict) > _MOST_CHARACTERS:
        raise TrackError(f"{path}: longer than a comment's limit of {_MOST_CHARACTERS:,} characters")
    return verdict


def _post(job: Job, name: str, verdict: str, is_pending: bool) -> None:
    whose = f": {escape.markdown(name)}" if name else ""
    which = f"For commit {escape.markdown(job.commit)}.\n\n" if job.commit else ""
    text = f"### Benchmarks{whose}\n\n{which}{verdict}"
    in_summary = not is_pending and add_to_job_summary(text)
    try:
        with_retries(lambda: job.find_thread().write(name, text, job.commit, job.run, may_add=not is_pending))
    except ServiceError as error:
        tell(f"No comment was written: {error}." + " The job summary has it." * in_summary)

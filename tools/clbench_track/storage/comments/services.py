"""What a job of GitHub or GitLab is about, as its variables say."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clbench_track.base.decode import load_json, read_bytes
from clbench_track.base.errors import TrackError, blaming
from clbench_track.storage.comments.api import Api, ServiceError
from clbench_track.storage.comments.thread import Thread, text_at

_MOST_EVENT_BYTES = 25 << 20  # GitHub sends none larger


@dataclass(frozen=True)
class Job:
    commit: str  # the tip of the request when the run began
    run: int  # 0 if unknown
    find_thread: Callable[[], Thread]  # raises ServiceError where this job cannot comment
    is_cancelled: bool = False


def job_of(variables: Mapping[str, str], number: int | None) -> Job:
    """`number` names the request, in place of what the variables say."""
    try:
        if "CI_MERGE_REQUEST_IID" in variables:
            return _gitlab(variables, number)
        if "GITHUB_EVENT_PATH" in variables:
            return _github(variables, number)
    except KeyError as error:
        raise TrackError(f"this job lacks {error.args[0]}") from None
    raise TrackError("this is no job of a GitHub pull request or a GitLab merge request")


def _github(variables: Mapping[str, str], number: int | None) -> Job:
    """A `workflow_run` job speaks for the run that it follows."""
    path = Path(variables["GITHUB_EVENT_PATH"])
    with blaming(path):
        event = load_json(read_bytes(path, _MOST_EVENT_BYTES))
    name = variables["GITHUB_REPOSITORY"]
    api = Api(variables["GITHUB_API_URL"], variables.get("GITHUB_TOKEN", "").strip())
    own_request = text_at(event, "pull_request.number")
    follows_request = text_at(event, "workflow_run.event") == "pull_request"

    def find_thread() -> Thread:
        if not (number or own_request or follows_request):
            raise ServiceError("this job is not for a pull request")
        if own_request and text_at(event, "pull_request.head.repo.full_name") != name:
            raise ServiceError("a pull request from a fork may not write one")
        if not api.token:
            raise ServiceError("GITHUB_TOKEN is not set")
        request = number or own_request or _request_of(event["workflow_run"], api, name)
        issues = f"/repos/{name}/issues"
        comments, edit = f"{issues}/{request}/comments", ("PATCH", f"{issues}/comments")
        return Thread(api, f"/repos/{name}/pulls/{request}", "head.sha", comments, edit, "user")

    return Job(
        text_at(event, "pull_request.head.sha") or text_at(event, "workflow_run.head_sha"),
        _integer(text_at(event, "workflow_run.id") or variables.get("GITHUB_RUN_ID", "")),
        find_thread,
    )


def _request_of(run: Any, api: Api, repository: str) -> str:
    """GitHub names no request for a fork's run, and the run's own word on that could not be trusted."""
    owner, branch = text_at(run, "head_repository.owner.login"), text_at(run, "head_branch")
    if not (owner and branch):
        raise ServiceError("the event does not say which pull request the run was for; give --number")
    for request in api.listing(f"/repos/{repository}/pulls", head=f"{owner}:{branch}"):
        if text_at(request, "head.sha") == text_at(run, "head_sha"):
            return text_at(request, "number")
    raise ServiceError(f"no open pull request has {text_at(run, 'head_sha')[:10]} as its tip")


def _gitlab(variables: Mapping[str, str], number: int | None) -> Job:
    api = Api(variables["CI_API_V4_URL"], variables.get("GITLAB_TOKEN", "").strip())
    project = variables["CI_MERGE_REQUEST_PROJECT_ID"]
    request = f"/projects/{project}/merge_requests/{number or variables['CI_MERGE_REQUEST_IID']}"

    def find_thread() -> Thread:
        if not api.token:
            raise ServiceError("GITLAB_TOKEN is not set")
        return Thread(api, request, "sha", f"{request}/notes", ("PUT", f"{request}/notes"), "author")

    return Job(
        # The first is set only where the second is a merge of it.
        variables.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or variables.get("CI_COMMIT_SHA", ""),
        _integer(variables.get("CI_PIPELINE_ID", "")),
        find_thread,
        is_cancelled=variables.get("CI_JOB_STATUS") == "canceled",  # its after_script runs even so
    )


def _integer(text: str) -> int:
    return int(text[:20]) if text.isdecimal() else 0

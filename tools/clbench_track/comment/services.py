"""The comments of the pull request or merge request that a CI job runs for."""

import http.client
import json
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from clbench_track.errors import TrackError
from clbench_track.read.decode import read_text

_PAGE = 100  # the most that either service gives at once
_PATIENCE = 30  # seconds


class RefusedError(TrackError):
    """The service cannot be reached, or said no."""


@dataclass(frozen=True)
class Thread:
    api: str
    token: str
    listing: str  # the path that lists the comments, and adds one
    edit: tuple[str, str]  # the method that replaces one, and the path ahead of its id
    author: str  # the key of a comment's author
    no_access: str  # why this job cannot comment; empty if it may

    def upsert(self, marker: str, text: str) -> None:
        """Replaces our own comment that starts with `marker`, or adds one."""
        body = {"body": f"{marker}\n{text}"}
        marked = [comment for comment in self._comments() if str(comment.get("body")).startswith(marker)]
        own = self._own(marked) if marked else []
        method, path = self.edit
        if own:
            self._call(method, f"{path}/{own[0]['id']}", body)
        else:
            self._call("POST", self.listing, body)

    def _comments(self) -> Iterator[dict[str, Any]]:
        for page in count(1):
            comments = self._call("GET", f"{self.listing}?per_page={_PAGE}&page={page}")
            if not isinstance(comments, list):
                raise RefusedError(f"{self.api}{self.listing} gave no list of comments")
            yield from comments
            if len(comments) < _PAGE:
                return

    def _own(self, comments: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Anyone can write the marker. A GitHub job's token cannot ask who it is, and writes as a bot."""
        try:
            key, value = "id", self._call("GET", "/user")["id"]
        except RefusedError:
            key, value = "type", "Bot"
        return [comment for comment in comments if (comment.get(self.author) or {}).get(key) == value]

    def _call(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        try:
            request = urllib.request.Request(
                self.api + path, data, {"Content-Type": "application/json"}, method=method
            )
            request.add_unredirected_header("Authorization", f"Bearer {self.token}")
            with urllib.request.urlopen(request, timeout=_PATIENCE) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as error:
            hint = "; the token may not write comments" * (error.code in (401, 403, 404))
            raise RefusedError(f"{method} {path} gave {error.code} {error.reason}{hint}") from None
        except (OSError, http.client.HTTPException, json.JSONDecodeError) as error:
            raise RefusedError(f"{self.api}: {getattr(error, 'reason', error)}") from None
        except ValueError:  # its own message would hold the token
            raise RefusedError(f"the token or the address {self.api!r} is malformed") from None


def thread_of(variables: Mapping[str, str]) -> Thread:
    try:
        if "CI_MERGE_REQUEST_IID" in variables:
            return _gitlab(variables)
        if "GITHUB_EVENT_PATH" in variables:
            return _github(variables)
    except KeyError as error:
        raise TrackError(f"this job lacks {error.args[0]}") from None
    raise TrackError("this is no job of a GitHub pull request or a GitLab merge request")


def _github(variables: Mapping[str, str]) -> Thread:
    path = Path(variables["GITHUB_EVENT_PATH"])
    try:
        request = json.loads(read_text(path)).get("pull_request") or {}
    except ValueError as error:
        raise TrackError(f"{path}: {error}") from None
    repository, token = variables["GITHUB_REPOSITORY"], variables.get("GITHUB_TOKEN", "").strip()
    origin = (request.get("head", {}).get("repo") or {}).get("full_name")
    obstacles = {
        "this job is not for a pull request": not request,
        "a pull request from a fork may not write one": origin != repository,
        "GITHUB_TOKEN is not set": not token,
    }
    issues = f"/repos/{repository}/issues"
    return Thread(
        variables["GITHUB_API_URL"],
        token,
        f"{issues}/{request.get('number')}/comments",
        ("PATCH", f"{issues}/comments"),
        "user",
        next((text for text, holds in obstacles.items() if holds), ""),
    )


def _gitlab(variables: Mapping[str, str]) -> Thread:
    project, token = variables["CI_MERGE_REQUEST_PROJECT_ID"], variables.get("GITLAB_TOKEN", "").strip()
    notes = f"/projects/{project}/merge_requests/{variables['CI_MERGE_REQUEST_IID']}/notes"
    no_access = "" if token else "GITLAB_TOKEN is not set"
    return Thread(variables["CI_API_V4_URL"], token, notes, ("PUT", notes), "author", no_access)

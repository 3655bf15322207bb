"""Our one comment on a pull request or a merge request, which only a later verdict may replace."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from clbench_track.storage.comments.api import Api, DeniedError, ServiceError

_RUN = re.compile(r"<!-- run:([0-9]{1,20}) -->")


@dataclass(frozen=True)
class Thread:
    api: Api
    request: str  # the path that describes the request
    tip_key: str  # where that has its latest commit
    comments: str  # the path that lists the comments, and adds one
    edit: tuple[str, str]  # the method that replaces one, and the path ahead of its id
    author_key: str

    def write(self, name: str, text: str, commit: str, run: int, may_add: bool) -> None:
        """`text` is about `commit`. A later run of CI has a higher number, and a re-run keeps its own."""
        marker = f"<!-- clbench-track:{quote(name, errors='surrogateescape')} -->"
        listing = self.api.listing(self.comments)
        own = self._own([comment for comment in listing if text_at(comment, "body").startswith(marker)])
        if commit and (tip := self._tip()) and tip != commit:
            raise ServiceError(f"this job is for {commit[:10]}, and the request's tip is now {tip[:10]}")
        if run and any(_run_of(comment["body"].removeprefix(marker)) > run for comment in own):
            raise ServiceError("a later run has written its own")

        body = {"body": f"{marker}{f'<!-- run:{run} -->' if run else ''}\n{text}"}
        method, path = self.edit
        for comment in own:  # there are two if two jobs once added theirs at the same moment
            self.api.call(method, f"{path}/{quote(text_at(comment, 'id'), safe='')}", body)
        if may_add and not own:
            self.api.call("POST", self.comments, body)

    def _tip(self) -> str:
        with suppress(DeniedError):  # the order of the runs is then all that we know
            return text_at(self.api.call("GET", self.request), self.tip_key)
        return ""

    def _own(self, comments: list[Any]) -> list[Any]:
        """Anyone can write the marker. A GitHub job's token cannot ask who it is, and writes as a bot."""
        if not comments:
            return []
        try:
            key, value = "id", text_at(self.api.call("GET", "/user"), "id")
        except DeniedError:
            key, value = "type", "Bot"
        return [comment for comment in comments if text_at(comment, f"{self.author_key}.{key}") == value]


def text_at(value: Any, keys: str) -> str:
    """The string or integer at a place such as `head.sha` in a service's JSON; empty if there is none."""
    for key in keys.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return str(value) if type(value) in (str, int) else ""


def _run_of(text: str) -> int:
    return int(match[1]) if (match := _RUN.match(text)) else 0

"""Calls to the REST API of GitHub or GitLab, and how long each asks us to wait after a failure."""

import http.client
import json
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from itertools import count
from typing import Any
from urllib.parse import urlencode

from clbench_track.base.decode import load_json, read_bounded
from clbench_track.base.errors import FormatError, TrackError
from clbench_track.base.output import tell

_PAGE = 100  # the most that either service gives at once
_MOST_PAGES = 100
_MOST_BYTES = 32 << 20  # of one answer
_TIMEOUT = 30  # seconds
_MOST_TRIES = 5
_LONGEST_WAIT = 300  # seconds
_PAUSE = 1.0  # seconds before the second try, where the service names no time
_RATE_LIMIT_PAUSE = 60  # the same after a rate limit, as GitHub asks


class ServiceError(TrackError):
    """The service did not do as we asked."""


class DeniedError(ServiceError):
    """The token may not do that, or there is no such thing."""


class TransientError(ServiceError):
    """A later try may succeed."""

    def __init__(self, message: str, wait: float | None = None, pause: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait  # what the service asked for
        self.pause = _PAUSE if pause is None else pause  # else this, doubled at each try


def with_retries(operation: Callable[[], None]) -> None:
    """Repeats all of it, since a write whose answer was lost may have arrived, or have been overtaken."""
    for tries in count(1):
        try:
            operation()
            return
        except TransientError as error:
            wait = error.pause * 2 ** (tries - 1) if error.wait is None else error.wait
            if tries == _MOST_TRIES:
                raise ServiceError(f"{error}, on the last of {tries} tries") from None
            if wait > _LONGEST_WAIT:
                raise ServiceError(f"{error}, and the next try would have to wait {wait:.0f} s") from None
            tell(f"{error}; trying again in {wait:.0f} s.")
            time.sleep(wait)


@dataclass(frozen=True)
class Api:
    address: str
    token: str = field(repr=False)

    def listing(self, path: str, **query: str) -> Iterator[Any]:
        for page in range(1, _MOST_PAGES + 1):
            items = self.call("GET", f"{path}?{urlencode({**query, 'per_page': _PAGE, 'page': page})}")
            if not isinstance(items, list):
                raise ServiceError(f"GET {path} gave no list")
            yield from items
            if len(items) < _PAGE:
                return
        raise ServiceError(f"GET {path} reached the limit of {_MOST_PAGES * _PAGE:,} items")

    def call(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        try:
            request = urllib.request.Request(
                self.address + path, data, {"Content-Type": "application/json"}, method=method
            )
            request.add_unredirected_header("Authorization", f"Bearer {self.token}")
            with urllib.request.urlopen(request, timeout=_TIMEOUT) as answer:
                content = read_bounded(answer, _MOST_BYTES)
                if answer.length:
                    raise TransientError(f"the answer to {method} {path} was cut short")
                return load_json(content)
        except urllib.error.HTTPError as error:
            raise _interpret(f"{method} {path} gave {error.code} {error.reason}", error) from None
        except FormatError as error:
            raise ServiceError(f"the answer to {method} {path} cannot be read: {error}") from None
        except (ValueError, http.client.InvalidURL):  # its own message could hold the token
            raise ServiceError(f"the token or the address {self.address!r} is malformed") from None
        except (OSError, http.client.HTTPException) as error:
            raise TransientError(f"{self.address}: {getattr(error, 'reason', error)}") from None


def _interpret(message: str, error: urllib.error.HTTPError) -> ServiceError:
    """GitHub gives 403 both for a rate limit and for a token that lacks a right."""
    wait, said = _wait_asked_for(error), b""
    with suppress(OSError, http.client.HTTPException):
        said = error.read(4096).lower()
    if error.code == 429 or (error.code == 403 and (wait is not None or b"rate limit" in said)):
        return TransientError(f"{message}, for a rate limit", wait, _RATE_LIMIT_PAUSE)
    if error.code == 408 or error.code >= 500:
        return TransientError(message, wait)
    if error.code in (401, 403, 404):
        return DeniedError(f"{message}; the token may not write comments")
    return ServiceError(message)


def _wait_asked_for(error: urllib.error.HTTPError) -> float | None:
    headers = error.headers
    with suppress(ValueError, OverflowError):
        if after := headers.get("Retry-After", "").strip():
            seconds = (
                int(after) if after.isdigit() else parsedate_to_datetime(after).timestamp() - time.time()
            )
            return max(float(seconds), 0)
        for prefix in ("X-RateLimit", "RateLimit"):  # GitHub's and GitLab's
            if headers.get(f"{prefix}-Remaining") == "0":
                return max(int(headers.get(f"{prefix}-Reset", "")) - time.time(), 0)
    return None

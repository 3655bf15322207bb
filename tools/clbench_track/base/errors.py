"""Exit statuses, and the errors that reach the user as one message."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path


class Exit(IntEnum):
    OK = 0
    REGRESSION = 1
    BAD_INPUT = 2
    UNSETTLED = 3
    UNTESTABLE = 125  # what `git bisect run` takes as "skip this commit"
    STOP_BISECT = 128  # and as "give up"


class TrackError(Exception):
    """Bad usage or input. The message names the cause; `main` prints it and exits with status 2."""


class FormatError(Exception):
    """A fault in a file's content. The caller adds the file's name."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause if line is None else f"line {line}: {cause}")


@contextmanager
def blaming(path: Path, advice: str = "") -> Iterator[None]:
    """Adds the file's name to a fault in reading it, and `advice` to one in its content."""
    try:
        yield
    except FormatError as error:
        raise TrackError(f"{path}: {error}{advice}") from None
    except OSError as error:
        raise TrackError(f"{path}: {error.strerror}") from None

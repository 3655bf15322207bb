"""Exit statuses, and the errors that reach the user as one message."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    REGRESSION = 1
    BAD_INPUT = 2
    UNSETTLED = 3
    UNTESTABLE = 125  # what `git bisect run` takes as "skip this commit"
    STOP_BISECT = 128  # and as "give up"


class TrackError(Exception):
    """Bad usage or input. The message names the cause; `main` prints it and exits with status 2."""

"""Our end of clbench's --turns, by which a process sleeps before each step until it is told to go on."""

import socket
from collections.abc import Callable, Generator
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from clbench_track.runner.process import POLL_SECONDS

Result = TypeVar("Result")


class Request(NamedTuple):
    """`case NAME` before a row is set up; `more NS` or `enough NS` before each timed run of it."""

    word: str
    value: str


Reply: TypeAlias = Literal["go", "stop"]

# A measurement that is suspended whenever its process sleeps. Whoever drives it decides who runs when.
Turns: TypeAlias = Generator[Request, Reply, Result]


def without_turns(turns: Turns[Result]) -> Result:
    """Drives a measurement whose processes never ask."""
    try:
        request = next(turns)
    except StopIteration as end:
        result: Result = end.value
        return result
    raise AssertionError(f"a process without --turns asked {request}")


def relay(
    channel: socket.socket, keep_waiting: Callable[[], bool], on_reply: Callable[[], None]
) -> Turns[None]:
    """Passes requests out and replies in, until the process hangs up or `keep_waiting` says no."""
    channel.settimeout(POLL_SECONDS)
    received = b""
    while True:
        try:
            if not (more := channel.recv(1 << 16)):
                return
            received += more
            if received.endswith(b"\n"):
                word, _, value = received[:-1].decode(errors="replace").partition(" ")
                received = b""
                reply = yield Request(word, value)
                on_reply()
                channel.sendall(f"{reply}\n".encode())
        except TimeoutError:
            if not keep_waiting():
                return
        except ConnectionError:  # it died in its sleep
            return

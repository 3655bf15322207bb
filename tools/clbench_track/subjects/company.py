"""Lets processes share a device: they set up and check their rows together, but each times a row alone."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager


class Company:
    """A readers-writer lock, which each process's thread gets in the order of asking."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: deque[int] = deque()
        self._running: dict[int, bool] = {}  # whether each is alone

    @contextmanager
    def joined(self) -> Iterator[None]:
        """For the life of a process, since its start and its end use the device too."""
        self.await_turn(alone=False)
        try:
            yield
        finally:
            self._end_turn()

    def await_turn(self, alone: bool) -> None:
        """Ends this thread's turn, and waits for its next."""
        me = threading.get_ident()

        def may_run() -> bool:
            clashes = self._running and (alone or any(self._running.values()))
            return self._waiting[0] == me and not clashes

        with self._changed:
            self._end_turn()
            self._waiting.append(me)
            self._changed.wait_for(may_run)
            self._running[self._waiting.popleft()] = alone
            self._changed.notify_all()

    def _end_turn(self) -> None:
        with self._changed:
            self._running.pop(threading.get_ident(), None)
            self._changed.notify_all()

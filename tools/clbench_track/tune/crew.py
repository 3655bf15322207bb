"""Several workers, which compile side by side and time one at a time."""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress

from clbench_track.runner.suite import Suite
from clbench_track.tune.worker import AbandonedError, Worker

_MOST_WORKERS = 12  # by then they queue for the device
_MEMORY_A_WORKER = 4 << 30  # leaves most of a GPU's to the row that is being timed


class Crew:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._stopping = threading.Event()
        self._device = threading.Lock()
        self.deadline: Callable[[], float] = lambda: math.inf  # past it, the jobs under way are abandoned
        self.workers = [self._hire()]
        self.greeting = self.workers[0].greet()
        self.on_cpu = self.greeting["context"].get("device_type") == "cpu"

    def each(self, work: Callable[[Worker], None], meanwhile: Callable[[], None]) -> None:
        """Gives each worker a thread. Until all have finished, calls `meanwhile` about once a second."""

        def shift(worker: Worker) -> None:
            with suppress(AbandonedError):
                work(worker)

        with ThreadPoolExecutor(len(self.workers)) as threads:
            try:
                running = {threads.submit(shift, worker) for worker in self.workers}
                while running:
                    finished, running = wait(running, 1, FIRST_EXCEPTION)
                    for future in finished:
                        future.result()
                    meanwhile()
            except BaseException:
                self._stopping.set()
                raise

    @contextmanager
    def device_for(self, worker: Worker) -> Iterator[None]:
        """Where the device is the CPU, the others' compilers stand still too."""
        with self._device:
            others = [other for other in self.workers if other is not worker and self.on_cpu]
            for other in others:
                other.set_paused(True)
            try:
                yield
            finally:
                for other in others:
                    other.set_paused(False)

    def resize(self, size: int) -> None:
        """To at least one."""
        self.workers += [self._hire() for _ in range(len(self.workers), size)]
        while len(self.workers) > max(size, 1):
            self.workers.pop().close()

    def close(self) -> None:
        for worker in self.workers:
            worker.close()

    def natural_size(self) -> int:
        cores = len(os.sched_getaffinity(0))
        if self.on_cpu:
            return min(cores, _MOST_WORKERS)
        # The worker that is timing needs a core to itself, and the driver another.
        return min(cores - 2, int(self.greeting["memory"]) // _MEMORY_A_WORKER, _MOST_WORKERS)

    def _hire(self) -> Worker:
        return Worker(self._suite, lambda: self._stopping.is_set() or time.monotonic() > self.deadline())

"""Several workers, which compile side by side and time one at a time."""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import replace

from clbench_track.analysis.tune.space import Values
from clbench_track.base.errors import TrackError
from clbench_track.results.document import name_of
from clbench_track.subjects.opening import not_on_harness
from clbench_track.subjects.subject import Invocation, OutOfTimeError
from clbench_track.subjects.worker import LostError, Message, Worker

_RUNS_SECONDS = 0.1  # for the timed runs of one candidate
_REQUESTS_IN_A_LIFE = 200  # a process keeps every program that it has built
_MOST_WORKERS = 12  # by then they queue for the device
_MEMORY_A_WORKER = 4 << 30  # leaves most of a GPU's to the row that is being timed


class Crew:
    def __init__(self, invocation: Invocation) -> None:
        # The harness's own time limit would run on during a pause. Settling would cost each try a second.
        flags = f"--budget={_RUNS_SECONDS}", "--timeout=0", "--no-ceilings", "--benchmark_repetitions=1"
        self._invocation = replace(invocation, flags=("--no-settle", *invocation.flags, *flags))
        self._stopping = threading.Event()
        self._device = threading.Lock()
        self.deadline: Callable[[], float] = lambda: math.inf  # past it, the jobs under way are abandoned
        self.workers = [self._hire()]
        self.greeting = self.wake(self.workers[0])
        self.on_cpu = self.greeting["context"].get("device_type") == "cpu"

    def wake(self, worker: Worker) -> Message:
        """Starts its process if it has none, and gives its greeting."""
        try:
            return worker.ready()
        except LostError as lost:
            if lost.ending.status == 0:
                raise TrackError(f"{not_on_harness(self._invocation)}, so it cannot be tuned") from None
            raise TrackError(f"{self._invocation.executable} did not start: it {lost}") from None

    def ask(self, worker: Worker, verb: str, name: str, values: Values, seconds: float) -> Message:
        """That case's row."""
        if verb == "build" and worker.requests >= _REQUESTS_IN_A_LIFE:
            worker.close()
        self.wake(worker)
        events = list(worker.request(verb, [name], seconds, values=values))
        row: Message = next(e["row"] for e in events if "row" in e and name_of(e["row"]) == name)
        if row.get("error_occurred"):  # a kernel that went wrong may have written anywhere
            worker.close()
        return row

    def each(self, work: Callable[[Worker], None], meanwhile: Callable[[], None]) -> None:
        """Gives each worker a thread. Until all have finished, calls `meanwhile` about once a second."""

        def shift(worker: Worker) -> None:
            with suppress(OutOfTimeError):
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
        return Worker(self._invocation, lambda: self._stopping.is_set() or time.monotonic() > self.deadline())

"""A program on clbench's harness."""

import math
import time
from collections.abc import Sequence
from contextlib import closing, nullcontext
from dataclasses import replace

from clbench_track.base.output import tell
from clbench_track.results.document import Document, Entry, name_of
from clbench_track.results.model import Result
from clbench_track.results.read.files import to_result
from clbench_track.results.scrub import scrub
from clbench_track.subjects.subject import CrowdedOutError, Manner, Progress, Turn, Turns, without_turns
from clbench_track.subjects.suite import Stint, Suite
from clbench_track.subjects.worker import LostError, Worker


class HarnessSuite(Suite):
    is_on_harness = True
    _checks: Sequence[Entry] = ()

    def describe(self, names: Sequence[str], manner: Manner) -> Result | None:
        program = self.invocation.executable
        stint = without_turns(self._request("describe", names, manner, math.inf, lambda _: None))
        if not stint.is_complete:
            tell(f"Warning: {program} {stint.ending.describe()} without describing its work.")
            return None
        # As first repetitions, namesakes stay rows of their own.
        described, awkward = (
            Document(stint.context, [entry | {"real_time": 0, "repetition_index": 0} for entry in entries])
            for entries in (stint.entries, self._checks)
        )
        self.awkward = list(to_result(awkward, program).rows.values())
        return to_result(scrub(described, self.invocation.flags), program)

    def _run(
        self, names: Sequence[str], manner: Manner, deadline: float, on_progress: Progress
    ) -> Turns[Stint]:
        return self._request("check" if manner.only_checks else "time", names, manner, deadline, on_progress)

    def _request(
        self, verb: str, names: Sequence[str], manner: Manner, deadline: float, on_progress: Progress
    ) -> Turns[Stint]:
        wanted = {
            # Turns are taken on a CPU, whose times scatter more.
            f"--budget={0.05 if manner.takes_turns else 0.01}": manner.is_brief,
            "--no-ceilings": not manner.has_ceilings,
            "--benchmark_enable_random_interleaving=false": manner.takes_turns,
        }
        settling = "--settle" if manner.settles else "--no-settle"  # first, so that the user's own wins
        flags = (settling, *self.invocation.flags, *filter(wanted.get, wanted))
        invocation = replace(self.invocation, flags=flags)
        stint, finished, company = Stint(names), set[str](), manner.company
        worker = Worker(invocation, lambda: time.monotonic() > deadline)
        with company.joined() if company else nullcontext(), closing(worker):
            try:
                stint.context = worker.ready()["context"]
                options = {"turns": manner.takes_turns, "company": bool(company), "tunables": False}
                for message in worker.request(verb, names, invocation.stall_limit, **options):
                    match message["event"]:
                        case "context":
                            stint.context = message["context"]
                            self._checks = message.get("checks", self._checks)
                        case "start":
                            stint.current = message.get("case")
                        case "turn" if company:
                            company.await_turn(message["alone"])
                            worker.send({"do": "run"})
                        case "turn":
                            goes_on = yield Turn(message.get("case"), message.get("wanted", True))
                            worker.send({"do": "run" if goes_on else "stop"})
                        case "row":
                            stint.entries.append(message["row"])
                            finished.add(name_of(message["row"]))
                            on_progress(len(finished))
                return replace(stint, is_complete=True, ending=worker.finish())
            except LostError as lost:
                if company and not stint.context:
                    raise CrowdedOutError from None
                return replace(stint, ending=lost.ending)

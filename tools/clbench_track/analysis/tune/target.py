"""A row that is being tuned, and all that is known of its candidates."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from clbench_track.analysis.tune.search import Observation
from clbench_track.analysis.tune.space import Candidate, Space, Tunable, Values
from clbench_track.results.experiment import Identity
from clbench_track.results.model import RATES
from clbench_track.subjects.worker import Message


class Fate(StrEnum):
    TIMED = "timed"  # and verified, on the row's own shape
    CHECKED = "checked"  # on the awkward shapes
    REFUSED = "refused"  # by the kernel or the device
    UNCHECKED = "unchecked"  # by its fixture, so that a wrong kernel could win
    UNTESTED = "untested"  # for a signal or the user's time limit. It sits out this tuning only
    UNBUILT = "unbuilt"
    WRONG = "wrong"
    CRASHED = "crashed"
    HUNG = "hung"

    @property
    def is_fault(self) -> bool:
        return self in (Fate.UNBUILT, Fate.WRONG, Fate.CRASHED, Fate.HUNG)


@dataclass(frozen=True)
class Attempt:
    candidate: Candidate
    fate: Fate
    message: str = ""
    time_ns: float = 0.0  # for as much work as the default does
    seconds: float = 0.0  # that the timing took in all


@dataclass(eq=False)
class Target:
    name: str
    space: Space
    given: Values  # by --param, and so not searched
    sources: dict[str, str]
    checks: list[str]  # the cases of --check that run its code
    work: float
    kind: object  # equal for the rows that differ only in their shape
    fingerprint: str  # equal just where earlier attempts still hold
    case_file: str = ""  # set where the row is one
    kin: list["Target"] = field(default_factory=list)  # the rows of its kind, itself among them
    attempts: list[Attempt] = field(default_factory=list)

    def times(self) -> dict[Candidate, float]:
        """Fastest first, without those that went wrong on any shape. Noise only adds, so the least counts."""
        faulty = self.faulty()
        times: dict[Candidate, float] = {}
        for attempt in sorted(self.with_fate(Fate.TIMED), key=lambda attempt: attempt.time_ns):
            if attempt.candidate not in faulty or attempt.candidate == self.space.default:
                times.setdefault(attempt.candidate, attempt.time_ns)
        return times

    def retry(self, candidate: Candidate) -> None:
        """Forgets what was held against it."""
        for row in self.kin:
            sound = (Fate.TIMED, Fate.CHECKED)
            row.attempts = [
                each for each in row.attempts if each.candidate != candidate or each.fate in sound
            ]

    def leader(self) -> Candidate | None:
        """The fastest, if that is not the default."""
        fastest = next(iter(self.times()), None)
        return None if fastest == self.space.default else fastest

    def default_attempt(self) -> Attempt | None:
        return next((each for each in self.attempts[::-1] if each.candidate == self.space.default), None)

    def lacks_default(self) -> bool:
        """Whether the device refuses the default, so that any candidate that runs is a gain."""
        return bool((default := self.default_attempt()) and default.fate is Fate.REFUSED)

    def yardstick(self) -> Attempt | None:
        """What the others are set against: the default or, lacking that, the first that ran."""
        times = self.times()
        wanted = times if self.lacks_default() else times.keys() & {self.space.default}
        return next((each for each in self.with_fate(Fate.TIMED) if each.candidate in wanted), None)

    def with_fate(self, fate: Fate) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.fate is fate]

    def faulty(self) -> set[Candidate]:
        attempts = (each for row in self.kin for each in row.attempts)
        return {each.candidate for each in attempts if each.fate.is_fault or each.fate is Fate.UNTESTED}

    def has_met(self, candidate: Candidate, fate: Fate) -> bool:
        """On any shape."""
        return any(each.candidate == candidate for row in self.kin for each in row.with_fate(fate))

    def is_checked(self, candidate: Candidate) -> bool:
        return self.has_met(candidate, Fate.CHECKED)

    def tried(self) -> set[Candidate]:
        return {attempt.candidate for attempt in self.attempts} | self.faulty()

    def hints(self) -> list[Candidate]:
        """The leaders on other shapes that this row has yet to try."""
        leaders = dict.fromkeys(filter(None, (row.leader() for row in self.kin)))
        tried = self.tried()
        return [leader for leader in leaders if leader not in tried]

    def lacks_time(self) -> bool:
        """Whether no rival of the default has run, a hint is untried, or the best has not been checked."""
        leader = self.leader()
        unrivalled = self.times().keys() <= {self.space.default} and len(self.tried()) < self.space.size
        return unrivalled or bool(self.hints()) or bool(leader and not self.is_checked(leader))

    def observations(self) -> Iterator[Observation]:
        """For the search, with its own last."""
        for row in sorted(self.kin, key=lambda row: row is self):
            times, yardstick = row.times(), row.yardstick()
            if yardstick or row.lacks_default():
                usual = times[yardstick.candidate] if yardstick else 0
                for candidate in dict.fromkeys([*(each.candidate for each in row.attempts), *row.faulty()]):
                    gain = math.log(usual / times[candidate]) if candidate in times else None
                    yield Observation(candidate, gain, row is self)


def target_from(description: Message, experiment: Identity) -> Target:
    given: Values = {}
    for tunable in description["tunables"]:
        if tunable["given"]:
            given.setdefault(tunable["file"], {})[tunable["name"]] = tunable["value"]
    space = Space.of(
        Tunable(each["file"], each["name"], tuple(sorted(set(each["choices"]))), each.get("value"))
        for each in description["tunables"]
        if not each["given"]
    )
    texts = [value for value in description.get("axes", {}).values() if isinstance(value, str)]
    names = [(tunable.file, tunable.name) for tunable in space.tunables]
    facts = experiment, description["name"], description["sources"], description.get("work_id"), names
    return Target(
        description["name"],
        space,
        given,
        description["sources"],
        description["checks"],
        work_of(description),
        (description.get("family"), description.get("variant"), texts, names),
        hashlib.sha256(repr(facts).encode()).hexdigest()[:16],
        description.get("case_file", ""),
    )


def work_of(row: Message) -> float:
    """A tunable may change how much one run does."""
    return float(row.get(RATES[row["headline"]][2], 1) if row.get("headline") in RATES else 1)

"""What the user asks of the gate."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import StrEnum

from clbench_track.analysis.compare.accept import Acceptance
from clbench_track.base.config import Config
from clbench_track.base.renames import likely_renames

DEFAULT_THRESHOLD = 0.05

# The most chance that a comparison of unchanged code calls any row changed. Half of those are slowdowns.
RISK = 0.02


class FailOn(StrEnum):
    """What `--fail-on` can add to the reasons for exit status 1."""

    MISSING = "missing"
    UNVERIFIED = "unverified"
    WRONG = "wrong"
    SUSPECT = "suspect"


@dataclass(frozen=True)
class Policy:
    config: Config = field(default_factory=Config)
    threshold: float | None = None  # from the command line; replaces the file's general threshold
    selects: Callable[[str], bool] | None = None
    strict: bool = False
    risk: float = RISK
    shares_risk: bool = True  # among the gated rows; otherwise each row's interval has all of it
    interleaved: bool = False  # whether the sides took turns, and so share any slow drift
    times_all: bool = False  # even what is known not to have changed
    fail_on: frozenset[FailOn] = frozenset()
    accepted: tuple[Acceptance, ...] = ()

    def threshold_for(self, name: str) -> float:
        specific = [value for pattern, value in self.config.thresholds if pattern.search(name)]
        return next(
            t for t in (*specific, self.threshold, self.config.threshold, DEFAULT_THRESHOLD) if t is not None
        )

    def renames(self, base: Collection[str], new: Collection[str]) -> dict[str, str]:
        """NEW's name for each of BASE's rows that has another there.

        Sides that took turns were asked for the same rows, so there a likely rename counts too.
        """
        stated = self.config.renames.between(base, new)
        if not self.interleaved:
            return stated
        gone = [name for name in base if name not in new and name not in stated]
        return stated | likely_renames(gone, [n for n in new if n not in base and n not in stated.values()])

    def ignores(self, name: str) -> bool:
        return any(pattern.search(name) for pattern in self.config.ignore)

    def includes(self, name: str) -> bool:
        return self.selects is None or self.selects(name)

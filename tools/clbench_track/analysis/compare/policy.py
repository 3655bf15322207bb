"""What the user asks of the gate."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from clbench_track.analysis.compare.accept import Acceptance
from clbench_track.base.config import Config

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
    interleaved: bool = False  # whether the sides took turns, and so share any slow drift
    fail_on: frozenset[FailOn] = frozenset()
    accepted: tuple[Acceptance, ...] = ()

    def threshold_for(self, name: str) -> float:
        specific = [value for pattern, value in self.config.thresholds if pattern.search(name)]
        return next(
            t for t in (*specific, self.threshold, self.config.threshold, DEFAULT_THRESHOLD) if t is not None
        )

    def ignores(self, name: str) -> bool:
        return any(pattern.search(name) for pattern in self.config.ignore)

    def includes(self, name: str) -> bool:
        return self.selects is None or self.selects(name)

"""What the user asks of the gate."""

from collections.abc import Callable
from dataclasses import dataclass, field

from clbench_track.config import Config

DEFAULT_THRESHOLD = 0.05

# The chance that any interval of a comparison misses the truth. Half of those misses are slowdowns.
RISK = 0.02


@dataclass(frozen=True)
class Policy:
    config: Config = field(default_factory=Config)
    threshold: float | None = None  # from the command line; replaces the file's general threshold
    selects: Callable[[str], bool] | None = None
    strict: bool = False
    risk: float = RISK
    interleaved: bool = False  # whether the sides took turns, and so share any slow drift

    def threshold_for(self, name: str) -> float:
        specific = [value for pattern, value in self.config.thresholds if pattern.search(name)]
        return next(
            t for t in (*specific, self.threshold, self.config.threshold, DEFAULT_THRESHOLD) if t is not None
        )

    def ignores(self, name: str) -> bool:
        return any(pattern.search(name) for pattern in self.config.ignore)

    def includes(self, name: str) -> bool:
        return self.selects is None or self.selects(name)

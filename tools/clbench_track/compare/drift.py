"""How far a time moves from one process to the next, where there are too few processes to measure it.

These are standard deviations of one process's log time. docs/gate.md gives the rates that they achieve.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clbench_track.compare.evidence import Evidence

_QUIET_DRIFT = 0.008  # even on an idle GPU
_BLIND_DRIFT = 0.05  # for a single sample with no noise figure
_LAUNCH_DRIFT_NS = 100  # launch overhead shifts by a fixed time, which only short kernels feel
_MOST_LAUNCH_DRIFT = 0.02
_PER_NOISE = 1.0
_TRANSFER_DRIFT = 0.1  # each process gets other pages of the host's memory, and shares its bus

# Launch overhead also wanders over minutes, which processes that ran back to back cannot show.
_RECORDING_SHIFT_NS = 500

# A machine on which many rows are noisy is shared, and there even the rows that look steady move.
_QUIET_NOISE = 0.02
_PER_MACHINE_NOISE = 2.0


@dataclass(frozen=True)
class Machine:
    """What all the rows together say about the machine."""

    noise: float  # within a process: the upper quartile over the rows
    drift: float  # between processes: the median over the rows; 0 where unmeasured


def survey(pairs: Sequence[tuple[Evidence, Evidence]]) -> Machine:
    sides = [[pair[i].noise or 0.0 for pair in pairs] for i in (0, 1)]
    drifts = [math.sqrt(max(base.variance, new.variance)) for base, new in pairs]
    if not pairs:
        return Machine(0.0, 0.0)
    return Machine(max(float(np.quantile(side, 0.75)) for side in sides), float(np.median(drifts)))


def recording_shift(base: Evidence, new: Evidence) -> float:
    """The least half-width of an interval between sides that were measured at different times."""
    if not base.device_timed:
        return 0.0
    return min(_RECORDING_SHIFT_NS / math.exp(max(base.mean, new.mean)), _MOST_LAUNCH_DRIFT)


def assumed_drift(side: Evidence, machine: Machine) -> float:
    own = _BLIND_DRIFT if side.noise is None else math.hypot(_QUIET_DRIFT, _PER_NOISE * side.noise)
    launch = min(_LAUNCH_DRIFT_NS / math.exp(side.mean), _MOST_LAUNCH_DRIFT) if side.device_timed else 0.0
    shared = _PER_MACHINE_NOISE * max(machine.noise - _QUIET_NOISE, 0.0)
    transfer = _TRANSFER_DRIFT if side.transfers else 0.0
    return max(math.hypot(own, launch, shared, transfer), machine.drift)

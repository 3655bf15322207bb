"""How far a time is known to move between processes, recordings and hosts, before any of it is measured.

All values are in log time. They were chosen on recorded processes of unchanged code, and
tools/dev/split_runs.py gives the rates that they achieve on any others. Three hosts with an H100 80GB HBM3
agreed within 4% in most rows, but differed by up to 19% in a large product, 24% in launch-bound rows, and a
factor of 2.5 in transfers. CPU hosts get the same allowance, which has not been measured there.
"""

import numpy as np

from clbench_track.stats.evidence import Array, Evidence, means

# The usual standard deviation between processes, by cause.
_CLOCK_DRIFT = 0.0025  # even an idle GPU runs some processes a clock step slower
_PER_NOISE = 0.2
_PER_HOST_NOISE = 3.0  # each process gets other pages of the host's memory, and another place on its cores
_LAUNCH_DRIFT_NS = 50  # for each command, so only short ones feel it
_MOST_LAUNCH_DRIFT = 0.02
_POWER_DRIFT = 0.015  # at the arithmetic ceiling, where the power limit sets the clock; it fades fast below

# A generous one, for when there are too few processes to check it.
_QUIET_DRIFT = 0.008
_BLIND_DRIFT = 0.05  # for a single sample with no noise figure
_ASSUMED_LAUNCH_DRIFT_NS = 100
_TRANSFER_DRIFT = 0.1
_ASSUMED_POWER_DRIFT = 0.05
# Where many rows are noisy though not throttled, the machine is shared, and even its steady rows move.
_QUIET_NOISE = 0.02
_PER_MACHINE_NOISE = 2.0

# Launch overhead also wanders over minutes, which processes that ran back to back cannot show.
_RECORDING_SHIFT_NS = 500

# The most that two cards of one model, in two hosts, are taken to differ.
_CARD_SHIFT = 0.02
_MOST_NOISE_SHIFT = 0.03
_POWER_SHIFT = 0.2
_FULL_POWER_LOAD = 0.7
_HOST_LAUNCH_SHIFT_NS = 2500
_MOST_HOST_LAUNCH_SHIFT = 0.3
_LEAST_BUS_SHIFT = 0.25
_PER_BUS_CEILING_SHIFT = 1.25
_UNKNOWN_BUS_SHIFT = 1.0


def usual_drifts(evidence: Evidence) -> Array:
    """One column for each cause. Their squares add up."""
    noise = evidence.typical_noise
    host_noise = np.where(evidence.few_runs, _QUIET_NOISE, np.minimum(noise, _QUIET_NOISE))
    causes = (
        np.full_like(noise, _CLOCK_DRIFT),
        _PER_NOISE * noise,
        _PER_HOST_NOISE * host_noise * evidence.host_dependent,
        _launch_share(evidence, _LAUNCH_DRIFT_NS),
        _POWER_DRIFT * evidence.load**4,
    )
    return np.column_stack(causes)


def assumed_drifts(evidence: Evidence) -> Array:
    """A column for BASE and one for NEW."""
    own = np.nan_to_num(np.hypot(_QUIET_DRIFT, evidence.noise), nan=_BLIND_DRIFT)
    unexplained = np.nan_to_num(evidence.noise) * ~evidence.throttled[:, None]
    machine_noise = np.quantile(unexplained, 0.75, axis=0).max()
    shared = _PER_MACHINE_NOISE * max(machine_noise - _QUIET_NOISE, 0.0)
    launch = _launch_share(evidence, _ASSUMED_LAUNCH_DRIFT_NS)
    power = _ASSUMED_POWER_DRIFT * evidence.load**4
    rest = shared**2 + launch**2 + power**2 + (_TRANSFER_DRIFT * evidence.transfers) ** 2
    result: Array = np.sqrt(own**2 + rest[:, None])
    return result


def recording_shift(evidence: Evidence) -> Array:
    """The least half-width of an interval between sides that were measured at different times."""
    return _launch_share(evidence, _RECORDING_SHIFT_NS)


def host_shift(evidence: Evidence) -> Array:
    """What to add to the half-width between sides that ran on different cards or hosts."""
    power = _POWER_SHIFT * np.minimum(evidence.load / _FULL_POWER_LOAD, 1) ** 2
    card = _CARD_SHIFT + np.maximum(power, np.minimum(evidence.typical_noise, _MOST_NOISE_SHIFT))
    launch = _launch_share(evidence, _HOST_LAUNCH_SHIFT_NS, _MOST_HOST_LAUNCH_SHIFT)
    # A row can depend on the host and show no reason for it, so that is taken to be the worst one.
    transfers = evidence.transfers | (evidence.host_dependent & (evidence.launch_rate == 0))
    return np.where(transfers, _bus_shift(evidence), card + launch * evidence.host_dependent)


def _bus_shift(evidence: Evidence) -> float:
    """Hosts differ twofold in moving data, but the transfer ceilings show how far these two do."""
    ceilings = evidence[evidence.is_ceiling & evidence.transfers]
    if not len(ceilings.base):
        return _UNKNOWN_BUS_SHIFT
    seen = float(np.abs(means(ceilings.new) - means(ceilings.base)).max())
    return _LEAST_BUS_SHIFT + _PER_BUS_CEILING_SHIFT * seen


def _launch_share(evidence: Evidence, each_ns: float, most: float = _MOST_LAUNCH_DRIFT) -> Array:
    return np.minimum(each_ns * evidence.launch_rate, most)

"""The counters of an application's row for its wall time, with how a sentence names each."""

# These add up to the wall time, but for commands that overlap.
TIME_SHARES = {
    "kernels_ns": "kernels",
    "transfers_ns": "transfers",
    "builds_ns": "building programs",
    "idle_ns": "waiting for the host",
    "outside_ns": "starting and ending",
}

# These do not depend on the machine's load.
EXACT_FIGURES = {
    "peak_bytes": "at the peak",
    "unreleased_bytes": "never released",
    "moved_bytes": "moved",
    "refused_calls": "refused",
}

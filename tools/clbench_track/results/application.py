"""The counters of an application's row for its wall time, with how a sentence names each."""

# With the overlap taken away, these add up to the wall time.
TIME_SHARES = {
    "kernels_ns": "kernels",
    "transfers_ns": "transfers",
    "overlap_ns": "overlap among those",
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

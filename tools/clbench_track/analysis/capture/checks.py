"""Fits a case's checks to what its replays show. The arrays' tables are changed in place."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from clbench_track.subjects.capture.arguments import Array
from clbench_track.subjects.capture.replay import Replay

# It replays the case as it stands, that many times, and with the kernel as its own reference if asked.
Trial = Callable[[int, bool], Replay]

_REPEATS, _REPEATS_FOR_RACES = 8, 64
# The harness's own tolerance for each type, and the most that still checks anything, as powers of ten.
_USUAL, _LOOSEST = {"half": -2, "float": -4, "double": -11}, -1


def fit_checks(
    arrays: Sequence[Array], trial: Trial, final: Callable[[], Replay]
) -> tuple[Replay, list[str]]:
    """The outcome of `final`, and a remark on each array whose check was loosened."""
    with _changed([array for array in arrays if array.has_changed], tolerance=0):
        is_exact = not trial(1, False).failure
    remarks = [] if is_exact else list(_allow_for_variation(arrays, trial, _REPEATS))
    _drop_needless_inputs(arrays, trial)
    result = final()
    while result.failure and (more := list(_allow_for_variation(arrays, trial, _REPEATS_FOR_RACES))):
        remarks += more
        result = final()
    return result, remarks


def _allow_for_variation(arrays: Sequence[Array], trial: Trial, repeats: int) -> Iterator[str]:
    """A mismatch with the application loosens nothing by itself: replays must differ from each other."""
    written = [array for array in arrays if "expect" in array.table]
    with _changed(written, expect="anything"):
        if trial(1, False).failure:
            return
    for array in written:
        if array.table["expect"] == "anything" or "tolerance" in array.table:
            continue
        with _changed([other for other in written if other is not array], expect="anything"):
            with _changed([array], expect="reference", tolerance=0):
                if not trial(repeats, True).failure:
                    continue
            tolerance = _tolerance(array, trial)
        array.table.update({"tolerance": tolerance} if tolerance else {"expect": "anything"})
        outcome = f"has a measured tolerance of {tolerance:g}" if tolerance else "is not checked"
        yield f"{array.table['name']} varies between runs, and {outcome}"


def _drop_needless_inputs(arrays: Sequence[Array], trial: Trial) -> None:
    """An output that already held the right values would pass a kernel that does nothing."""
    for array in arrays:
        if (array.may_be_written or array.has_changed) and array.table.get("expect") != "anything":
            with _changed([array], input=None, expect=array.after):
                is_output = trial(1, False).is_verified
            if is_output:
                del array.table["input"]
                array.table["expect"] = array.after


def _tolerance(array: Array, trial: Trial) -> float | None:
    """Ten times the least that every replay meets."""
    for power in range(_USUAL.get(array.element.scalar, 0), _LOOSEST + 1):
        with _changed([array], tolerance=float(f"1e{power - 1}")):
            if not trial(_REPEATS, False).failure:
                return float(f"1e{power}")
    return None


@contextmanager
def _changed(arrays: Sequence[Array], **keys: Any) -> Iterator[None]:
    """None takes a key out."""

    def put(array: Array, table: dict[str, Any]) -> None:
        array.table.clear()
        array.table.update({key: value for key, value in table.items() if value is not None})

    before = [(array, dict(array.table)) for array in arrays]
    for array, table in before:
        put(array, table | keys)
    yield
    for array, table in before:
        put(array, table)

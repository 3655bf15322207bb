"""Names what differs between two sets of runs, besides their times."""

from collections.abc import Collection, Sequence

from clbench_track.model import SETTINGS, Row, Run

_MOST_KERNELS_NAMED = 4


def differences(base: Run, new: Run) -> tuple[str, ...]:
    found = _kernel_changes(base, new, None) + _setting_changes(base, new, SETTINGS)
    base_versions, new_versions = base.prefixed("version."), new.prefixed("version.")
    for library in sorted(base_versions.keys() & new_versions.keys()):
        found += _change(f"{library} version", base_versions[library], new_versions[library])
    if not base.device and not new.device:  # the CPU is the device, and this is all that is known of it
        found += _change("CPU count", base.context.get("num_cpus", ""), new.context.get("num_cpus", ""))
    return tuple(found)


def differences_for_row(name: str, base: Sequence[Run], new: Sequence[Run]) -> tuple[str, ...]:
    """Leaves out other benchmarks' kernels, and CLBlast's parameters unless the row runs CLBlast."""
    old_row, new_row = _row(name, base), _row(name, new)
    if old_row.kernels is None and new_row.kernels is None:
        family = f"{name.partition('/')[0].lower()}/"
        kernels = {file for file in new[0].prefixed("kernel.") if file.startswith(family) or "/" not in file}
    else:
        kernels = {*(old_row.kernels or ()), *(new_row.kernels or ())}
    settings = [key for key in SETTINGS if key != "clblast_params" or "clblast" in name.lower()]
    found = _kernel_changes(base[0], new[0], kernels) + _setting_changes(base[0], new[0], settings)
    return tuple(found + _change("label", old_row.label, new_row.label))


def _row(name: str, runs: Sequence[Run]) -> Row:
    return next((run.rows[name] for run in runs if name in run.rows), Row(name))


def _kernel_changes(base: Run, new: Run, among: Collection[str] | None) -> list[str]:
    if among is None:
        among = base.prefixed("kernel.").keys() | new.prefixed("kernel.").keys()
    files = sorted(f for f in among if base.context.get(f"kernel.{f}") != new.context.get(f"kernel.{f}"))
    if len(files) > _MOST_KERNELS_NAMED:
        files[_MOST_KERNELS_NAMED - 1 :] = [f"{len(files) - _MOST_KERNELS_NAMED + 1} more"]
    return [f"kernel source ({', '.join(files)})"] if files else []


def _setting_changes(base: Run, new: Run, keys: Collection[str]) -> list[str]:
    return [
        text
        for key in keys
        for text in _change(SETTINGS[key], base.context.get(key, ""), new.context.get(key, ""))
    ]


def _change(what: str, old: str, new: str) -> list[str]:
    if old == new:
        return []
    # In a long list of options or parameters, only the words that changed are of interest.
    old_words, new_words = old.split(), new.split()
    if max(len(old_words), len(new_words)) > 5 and set(old_words) != set(new_words):
        shared = set(old_words) & set(new_words)
        old, new = (" ".join(w for w in words if w not in shared) for words in (old_words, new_words))
    return [f"{what} ({old or 'none'} → {new or 'none'})"]

"""One pass through every family's host code. CI repeats it under the sanitizers."""

import support


def test_every_variant_verifies(clbench):
    flags = ("--size=37", "--device=cpu")
    # CLBlast's GEMM takes long to compile, and has tests of its own.
    names = [name for name in support.list_names(clbench, "--check", *flags) if "gemm/clblast" not in name]
    chosen = {tuple(name.split("/")[:2]): name for name in names}.values()
    done = support.check(clbench, f"^({'|'.join(chosen)})/manual_time$", *flags)
    assert done.passed + done.skipped == len(chosen)
    assert "included once" not in done.stderr
    assert done.passed > 3 * done.skipped

"""Every family on Oclgrind, a simulated device that reports races and can be made small."""

import re

import pytest
import support

SMALL = ("--local-mem-size", "16384", "--max-wgsize")
# The simulator's time grows with the work-group, so the smallest device gets the largest problem.
DEVICES = {"roomy": ((), 7), "256": ((*SMALL, "256"), 19), "32": ((*SMALL, "32"), 37)}


def sample(names):
    """Two cases of each of our own variants, spread over its list: the simulator is slow."""
    variants = {}
    for name in names:
        if not re.search("clblast|/emulated/", name):  # test_emulated.py gives that one a smaller problem
            variants.setdefault(tuple(name.split("/")[:2]), []).append(name)
    return {name for cases in variants.values() for name in (cases[len(cases) // 3], cases[-1])}


@pytest.mark.system_packages
@pytest.mark.parametrize(("limits", "side"), DEVICES.values(), ids=DEVICES)
def test_each_variant_verifies_or_is_skipped_and_each_family_keeps_one(clbench, tmp_path, limits, side):
    size = f"--size={side}"
    log = tmp_path / "oclgrind.log"
    oclgrind = ("oclgrind", "--data-races", "--check-api", "--log", log, *limits)
    names = sample(support.list_names(clbench, "--check", size))
    for family in sorted({name.split("/")[0] for name in names}):
        chosen = [name for name in names if name.startswith(family + "/")]
        done = support.check(clbench, f"^({'|'.join(chosen)})/manual_time$", size, under=oclgrind)
        assert "on Oclgrind" in done.stdout
        assert log.read_text()[:2000] == "", family
        assert done.passed > 0, done.stdout
        assert done.passed + done.skipped == len(chosen)
        assert len(re.findall(r"^skipped .*\n +\S", done.stdout, re.M)) == done.stdout.count("\nskipped ")


@pytest.mark.system_packages
def test_the_fast_variants_fall_back_on_a_small_device_and_say_so(clbench):
    fast = "Transpose/vector/float|[SD]gemm/register|LU/(blocked|pivoted)/"
    rows = support.describe(clbench, fast, "--size=9", under=("oclgrind", *SMALL, "32")).rows
    assert len(rows) == 5
    for row in rows:
        assert "skip_message" not in row
        path = "pivots by one work-group; " if "pivoted" in row["name"] else ""
        assert row["label"].startswith(f"{path}fallback: choice 3 of ")


@pytest.mark.system_packages
def test_oclgrind_would_see_a_missing_barrier(clbench, tmp_path):
    flag = support.mutate(tmp_path, "transpose/tiled.cl", "barrier(CLK_LOCAL_MEM_FENCE);", "")
    oclgrind = ("oclgrind", "--data-races", "--max-errors", "1", "--log", tmp_path / "log")
    support.check(clbench, "Transpose/tiled/float", "--size=5", flag, under=oclgrind, status=None)
    assert "data race" in (tmp_path / "log").read_text()

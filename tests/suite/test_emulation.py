"""The tensor kernel under -DEMULATE_PTX: it passes as it is, and fails when it lacks a wait or a barrier."""

import pytest
import support

KERNEL = "dgemm/ring.cl"
ROW = ("Dgemm/tensor/row/NN.*offset:2", "--build-options=-DEMULATE_PTX")
# One work-group of four warps. The kernel must pass with more slabs than its ring has buffers; a fault shows
# within two slabs.
LONG = (*ROW, "--size=30x32x70")
SHORT = (*ROW, "--size=30x32x32")

AWAIT = "AWAIT_COPIES(STAGES - 2);"
LAX_AWAIT = "AWAIT_COPIES(STAGES - 1);"
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
FIRST = f"\n  {AWAIT}\n  {BARRIER}"
MAIN_LOOP = f"\n        {AWAIT}\n        {BARRIER}"
FAULTS = {
    "no first await": {FIRST: BARRIER},
    "no first barrier": {FIRST: AWAIT},
    "a first await that allows a batch too many": {FIRST: LAX_AWAIT + BARRIER},
    "no main-loop await": {MAIN_LOOP: BARRIER},
    "no main-loop barrier": {MAIN_LOOP: AWAIT},
    "a main-loop await that allows a batch too many": {MAIN_LOOP: LAX_AWAIT + BARRIER},
    "a main-loop await after the barrier": {MAIN_LOOP: BARRIER + AWAIT},
    "no main-loop commit": {"\n        COMMIT_COPIES();": ""},
    "no awaits and no main-loop barrier": {FIRST: BARRIER, MAIN_LOOP: "", "AWAIT_COPIES(0);": ""},
}


def mutated(folder, changes):
    return [support.mutate(folder, KERNEL, old, new) for old, new in changes.items()][-1]


def oclgrind(log):
    return ("oclgrind", "--local-mem-size", "200000", "--data-races", "--max-errors", "1", "--log", log)


def test_the_kernel_passes_on_the_cpu(clbench):
    assert support.check(clbench, *LONG, "--device=cpu").passed == 1


def test_a_fault_fails_on_the_cpu(clbench, tmp_path):
    flag = mutated(tmp_path, FAULTS["no awaits and no main-loop barrier"])
    assert support.check(clbench, *SHORT, "--device=cpu", flag, status=1).failed == 1


@pytest.mark.system_packages
@pytest.mark.parametrize("case", [LONG, SHORT], ids=["long", "short"])
def test_the_kernel_has_no_race(clbench, tmp_path, case):
    assert support.check(clbench, *case, under=oclgrind(tmp_path / "log")).passed == 1
    assert (tmp_path / "log").read_text() == ""


@pytest.mark.system_packages
@pytest.mark.parametrize("changes", FAULTS.values(), ids=FAULTS)
def test_each_fault_gives_a_wrong_result(clbench, tmp_path, changes):
    simulator = ("oclgrind", "--local-mem-size", "200000")
    done = support.check(clbench, *SHORT, mutated(tmp_path, changes), under=simulator, status=1)
    assert done.failed == 1
    assert "wrong result" in done.stdout


@pytest.mark.system_packages
def test_the_barriers_of_an_emulated_product_hide_no_race(clbench, tmp_path):
    """With the barrier gone and the await a step sooner, products lie between each copy and its readers.

    They stop the whole work-group, so the result is right here. On the hardware it need not be.
    """
    step = "if (step == STEPS - 1) {"
    flag = mutated(tmp_path, {MAIN_LOOP: "", step: "if (step == 0) AWAIT_COPIES(STAGES - 3);" + step})
    assert support.check(clbench, *SHORT, flag, under=oclgrind(tmp_path / "log")).passed == 1
    assert "data race at local memory" in (tmp_path / "log").read_text()

import re

import pytest
import support

CPU = "--device=cpu"
PLAIN = r"row/NN/m:[0-9]+/n:[0-9]+/k:[0-9]+/manual"
STORE = "  STORE_C(i, j, sum);"
# One is recomputed element by element, and the other is probed.
SMALL_AND_LARGE = pytest.mark.parametrize("size", ["--size=20x30x40", "--size=200x150x300"])


@pytest.mark.parametrize("variant", ["naive", "tiled", "cpu"])
def test_every_layout_transpose_stride_and_scalar(clbench, variant):
    assert support.check(clbench, f"Dgemm/{variant}/", CPU, "--size=1,65x67x19").passed == 48


@pytest.mark.system_packages
@pytest.mark.parametrize("rung", ["Dgemm/coarse", "Dgemm/vector", "Sgemm/vector", "Sgemm/register"])
def test_a_rung_for_each_transpose_pair_as_a_gpu_shapes_it(clbench, tmp_path, rung):
    """Deep enough for the loop that skips the tests for edges."""
    oclgrind = ("oclgrind", "--log", tmp_path / "log")
    chosen = f"{rung}/((row/NN|col/NT).*beta:1.5|row/T.*offset:3)"
    assert support.check(clbench, chosen, "--size=36x40x28", under=oclgrind).passed == 4
    assert (tmp_path / "log").read_text() == ""


def test_the_cpu_kernel_in_single_precision(clbench):
    assert support.check(clbench, "Sgemm/cpu/(row/NN|col/TT)/m:271/.*offset", CPU).passed == 4


@pytest.mark.parametrize("size", ["--size=20x30x40", "--size=300x200x1000"])
def test_one_wrong_float_fails(clbench, tmp_path, size):
    """An element is about as large as the root of k, and the fault is far smaller than one of its terms."""
    flag = support.mutate(tmp_path, "dgemm/naive.cl", STORE, "if (i == 17 && j == 11) sum += 2e-3f;" + STORE)
    done = support.check(clbench, f"Sgemm/naive/{PLAIN}", CPU, size, flag, status=1)
    assert re.findall(r"C\[\d+\]\[\d+\]", done.stdout) == ["C[17][11]"]


def test_floats_rounded_as_tf32_rounds_them_fail(clbench, tmp_path):
    rounded = "#define A(i, p) as_float(as_uint(EXACT(i, p)) & ~0x1FFF)\n#define EXACT(i, p) "
    flag = support.mutate(tmp_path, "dgemm/common.cl", "#define A(i, p) ", rounded)
    assert (
        support.check(clbench, f"Sgemm/naive/{PLAIN}", CPU, "--size=64x64x1000", flag, status=1).failed == 1
    )


def test_the_cpu_kernel_across_its_largest_tiles_and_slabs(clbench):
    done = support.check(clbench, "Dgemm/cpu/(row/NN|col/TT)/m:271/.*padding:3", CPU)
    assert done.passed == 2


def test_the_cpu_kernel_with_the_tiles_of_a_vast_product(clbench):
    flags = (CPU, "--size=1100x530x270", "--param=dgemm/cpu.cl:TILE_Y=516", "--param=dgemm/cpu.cl:TILE_X=256")
    assert support.check(clbench, "Dgemm/cpu/row/NN/.*offset:3", *flags).passed == 1


def test_the_register_kernel_for_each_transpose_pair(clbench):
    """PoCL takes seconds over each build, so the pairs share out the alignments between them."""
    done = support.check(
        clbench,
        "Dgemm/register/(row/NN|col/NT).*offset:2|Dgemm/register/row/T.*offset:3",
        CPU,
        "--size=34x38x18",
    )
    assert done.passed == 4


def test_the_register_kernel_with_its_largest_tile(clbench):
    assert support.check(clbench, "Dgemm/register/row/NN/m:134/.*offset:2", CPU).passed == 1


@pytest.mark.system_packages
def test_the_tensor_kernel_with_its_instructions_emulated(clbench, tmp_path):
    log = tmp_path / "log"
    oclgrind = ("oclgrind", "--local-mem-size", "200000", "--log", log)
    chosen = "Dgemm/tensor/(row/NN|col/NT).*offset:2|Dgemm/tensor/row/T.*offset:3"
    done = support.check(clbench, chosen, "--size=34x6x70", "--build-options=-DEMULATE_PTX", under=oclgrind)
    assert done.passed == 4
    assert log.read_text() == ""


def test_the_tensor_kernel_is_skipped_without_tensor_cores(clbench):
    row = support.measure(clbench, "Dgemm/tensor", CPU, "--size=64").row()
    assert "tensor cores" in row["skip_message"]


@pytest.mark.parametrize(("family", "ceiling"), [("Dgemm", "fp64"), ("Sgemm", "fp32")])
def test_flops_are_2mnk(clbench, family, ceiling):
    row = support.measure(clbench, f"{family}/naive", CPU, "--size=30x20x50").row()
    assert row["name"] == f"{family}/naive/row/NN/m:30/n:20/k:50/manual_time"
    assert row["ceiling"] == ceiling
    assert row["GFLOPS"] * row["real_time"] == pytest.approx(2 * 30 * 20 * 50)


@SMALL_AND_LARGE
def test_one_slightly_wrong_element_fails(clbench, tmp_path, size):
    flag = support.mutate(tmp_path, "dgemm/naive.cl", STORE, "if (i == 17 && j == 11) sum += 1e-8;" + STORE)
    done = support.check(clbench, "Dgemm/naive/(row|col)/NN/.*k:[0-9]+/manual", CPU, size, flag, status=1)
    assert re.findall(r"C\[\d+\]\[\d+\]", done.stdout) == ["C[17][11]", "C[11][17]"]


@SMALL_AND_LARGE
@pytest.mark.parametrize(
    "fault",
    ["sum = (float)sum;", "if (i == 3 && j == 4) sum = NAN;", "if (i == m - 1 && j == n - 1) return;"],
)
def test_float_nan_and_unwritten_results_fail(clbench, tmp_path, size, fault):
    flag = support.mutate(tmp_path, "dgemm/naive.cl", STORE, fault + STORE)
    assert support.check(clbench, f"Dgemm/naive/{PLAIN}", CPU, size, flag, status=1).failed == 1


def test_reading_c_when_beta_is_zero_fails(clbench, tmp_path):
    flag = support.mutate(tmp_path, "dgemm/common.cl", "beta == 0 ?", "0 ?")
    done = support.check(clbench, "Dgemm/naive/row/NN", CPU, "--size=9", flag, status=1)
    assert (done.passed, done.failed) == (1, 2)


def test_writing_between_the_rows_of_c_fails(clbench, tmp_path):
    flag = support.mutate(tmp_path, "dgemm/naive.cl", STORE, STORE + "if (i == 0 && j == 0) C(0, n) = 0;")
    done = support.check(clbench, "Dgemm/naive/row/NN.*padding", CPU, "--size=9", flag, status=1)
    assert done.stdout.count("outside the matrix") == 2

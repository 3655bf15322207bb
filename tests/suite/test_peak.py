import pytest
import support

CPU = "--device=cpu"


def test_every_ceiling_verifies(clbench):
    done = support.check(clbench, "Peak", CPU)
    assert (done.passed, done.skipped) == (11, 1)
    assert "needs fp64 tensor cores" in done.stdout


def test_a_copy_counts_both_directions_and_a_transfer_one(clbench):
    result = support.measure(clbench, "Peak/(copy/bytes:16777216|download/mapped|launch)", CPU)
    copy, download = result.row("copy"), result.row("download")
    assert copy["GB/s"] * copy["real_time"] == pytest.approx(2 * 16777216)
    assert download["GB/s"] * download["real_time"] == pytest.approx(67108864)
    assert "warning" not in download
    assert not {"GB/s", "GFLOPS"} & result.row("launch").keys()


def test_multiply_adds_that_were_not_done_fail_the_ceiling(clbench, tmp_path):
    flag = support.mutate(tmp_path, "peak/fma.cl", "repeat < 16", "repeat < 15")
    assert support.check(clbench, "Peak/fp32", CPU, flag, status=1).failed == 1


@pytest.mark.system_packages
def test_the_tensor_ceiling_counts_its_products(clbench):
    assert (
        support.check(clbench, "Peak/fp64_tensor", "--build-options=-DEMULATE_PTX", under=["oclgrind"]).passed
        == 1
    )

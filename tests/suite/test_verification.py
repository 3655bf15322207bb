"""A wrong kernel gives a failed row, never a rate."""

import re

import pytest
import support

STORE = "out[i] = in[i];"
NUMBER = r"-?[\d.e-]+"


def assert_failed(row, pattern):
    assert row["error_occurred"] is True
    assert re.search(pattern, row["error_message"]), row["error_message"]
    assert not {"GB/s", "GFLOPS", "peak_percent"} & row.keys()
    assert row["real_time"] == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (STORE, "out[i] = in[i] + (i > 616);", rf"out\[617\] is {NUMBER}, expected {NUMBER}$"),
        ("i < n", "i < n - 1", r"out\[999\] is never written"),
        ("i < n", "i <= n", r"out\[1000\], in the guard zone after its 1000 elements"),
        (STORE, "{ out[i] = in[i]; out[-3] = 0; }", r"out\[-3\], in the guard zone before"),
        (STORE, "{ out[i] = in[i]; out[n] *= in[0]; }", r"out\[1000\], in the guard zone"),
        (STORE, "{ out[i] = in[i]; if (i == 5) in[i] = 0; }", r"the input in\[5\] was overwritten"),
        (STORE, "out[i] = in[i] + 0 * out[i];", r"out\[0\] is -?nan"),
    ],
    ids=["value", "unwritten", "past_end", "before_start", "updates_guard", "writes_input", "reads_output"],
)
def test_a_wrong_kernel_is_caught(probes, old, new, message):
    result = probes.measure("Copy|Twice", probes.mutate(old, new), status=1)
    assert_failed(result.row("Copy"), message)
    assert result.row("Twice")["GFLOPS"] > 0


def test_a_tolerance_admits_rounding_but_not_nan(probes):
    flag = probes.mutate("*= 2;", "= i == 900 ? NAN : 2.0001f * data[i];", "probe/twice.cl")
    assert_failed(probes.measure("Twice", flag, status=1).row(), r"data\[900\] is -?nan")


def test_no_verify_times_a_wrong_kernel_and_says_so(probes):
    flag = probes.mutate("i < n", "i < n - 1")
    result = probes.measure("Copy", flag, "--no-verify")
    assert result.row()["GB/s"] > 0
    assert result.context["verified"] == "false"
    assert "NOT verified" in probes.run("Copy", flag, "--no_verify", *support.QUICK).stdout


def test_a_compile_error_shows_the_log_with_the_files_own_line(probes):
    row = probes.measure("Copy", probes.mutate(STORE, "out[i] = mistyped;"), status=1).row()
    assert_failed(row, r"CL_BUILD_PROGRAM_FAILURE \(-11\)")
    assert re.search(r"probe/copy\.cl:4:\d+.*mistyped", row["error_message"])


def test_a_kernel_with_another_signature_names_the_opencl_error(probes):
    row = probes.measure("Copy", probes.mutate("ulong n", "ulong n, int more"), status=1).row()
    assert_failed(row, "clEnqueueNDRangeKernel failed: CL_INVALID_KERNEL_ARGS")


def test_check_counts_and_times_nothing(probes):
    done = probes.check("Copy|Refuse")
    assert (done.passed, done.failed, done.skipped) == (2, 0, 1)
    assert "quantum" in done.stdout
    assert [call for call in probes.calls("Copy", "--check") if call.startswith("launch")] == [
        "launch copy"
    ] * 2


def test_check_fails_on_the_awkward_shape_alone(probes):
    done = probes.check("Copy", probes.mutate("i < n", "i < n && i != 76"), status=1)
    assert (done.passed, done.failed) == (1, 1)
    assert "FAILED Copy/n:77" in done.stdout

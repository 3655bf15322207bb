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
    assert (result.context["verified"], result.row()["verified"]) == ("false", False)
    assert "NOT verified" in probes.run("Copy", flag, "--no_verify", *support.QUICK).stdout


def test_a_compile_error_shows_the_log_with_the_files_own_line(probes):
    row = probes.measure("Copy", probes.mutate(STORE, "out[i] = mistyped;"), status=1).row()
    assert_failed(row, r"CL_BUILD_PROGRAM_FAILURE \(-11\)")
    assert re.search(r"probe/copy\.cl:4:\d+.*mistyped", row["error_message"])


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("ulong n, int more", r"kernel copy\(.*ulong n, int more\) takes 4, but the launch gives 3"),
        ("int n", "parameter 3 of kernel copy is `int n`, but gets a value of type ulong"),
        ("global int* n", r"parameter 3 of kernel copy is `global int\* n`, but gets a value of type ulong"),
    ],
)
def test_a_kernel_with_another_signature_names_the_parameter(probes, parameters, message):
    probes.mutate("i < n", "i < (size_t)n")
    assert_failed(probes.measure("Copy", probes.mutate("ulong n", parameters), status=1).row(), message)


def test_right_arguments_cost_no_second_compilation(probes):
    assert probes.calls("Copy", *support.QUICK).count("compile probe/copy.cl") == 1


def test_check_counts_and_times_nothing(probes):
    done = probes.check("Copy|Refuse")
    assert (done.passed, done.failed, done.skipped) == (2, 0, 1)
    assert "quantum" in done.stdout
    launches = [call for call in probes.calls("Copy", "--check") if call.startswith("launch")]
    assert launches == ["launch copy"] * 4  # twice for each of the two shapes


def test_check_fails_on_the_awkward_shape_alone(probes):
    done = probes.check("Copy", probes.mutate("i < n", "i < n && i != 76"), status=1)
    assert (done.passed, done.failed) == (1, 1)
    assert "FAILED Copy/n:77" in done.stdout


ONLY_AT_FIRST = {
    "wrong_later": (STORE, "out[i] = isnan(out[i]) ? in[i] : 0;"),
    "lives_off_the_first_run": ("i < n", "i < n && isnan(out[i])"),
}


@pytest.mark.parametrize("size", [1000, 300_001])  # audited on the host, and on the device
@pytest.mark.parametrize("fault", ONLY_AT_FIRST.values(), ids=ONLY_AT_FIRST)
def test_a_kernel_that_is_right_only_at_first_is_caught(probes, fault, size):
    flags = (probes.mutate(*fault), f"--size={size}")
    for runs in (1, 5):
        row = probes.measure("Copy", *flags, f"--iterations={runs}", status=1).row()
        assert_failed(row, r"out\[0\] is .*\nThe first run was right")
    assert probes.check("Copy", *flags, status=1).failed == 1


def test_a_ceiling_that_is_right_only_at_first_is_no_ceiling(probes):
    flag = probes.mutate(*ONLY_AT_FIRST["lives_off_the_first_run"])
    assert "no probe ceiling" in probes.run("Claim/half", flag, *support.QUICK, status=1).stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("idle", r"out\[0\] is never written"),
        ("scribble", r"in\[\d+\] was overwritten|is 0, expected"),
        ("stray", "in the guard zone after"),
    ],
)
def test_a_fault_in_the_thirtieth_run_is_caught(probes, name, message):
    assert all(row["verified"] for row in probes.measure(f"Lapse/{name}", "--iterations=20").rows)
    small, large = probes.measure(f"Lapse/{name}", "--iterations=40", status=1).rows
    assert_failed(small, message)
    assert_failed(large, message)


def test_a_later_repetition_is_checked_too(probes):
    flags = ("--iterations=10", "--benchmark_repetitions=3")
    rows = probes.measure("Lapse/idle/n:1000/", *flags, status=1).rows
    assert [row.get("verified") for row in rows[:3]] == [True, True, None]


def test_a_fixture_that_checks_nothing_is_not_verified(probes):
    result = probes.measure("Copy|Unchecked")
    assert [row["verified"] for row in result.rows] == [True, False]
    assert "NOT verified" in probes.run("Unchecked", *support.QUICK).stdout
    done = probes.check("Unchecked", status=2)
    assert (done.passed, done.skipped) == (0, 1)


def test_a_build_log_is_shown_once(probes):
    rows = probes.measure("Copy|Last", probes.mutate(STORE, "out[i] = mistyped;"), status=1).rows
    assert ["mistyped" in row["error_message"] for row in rows] == [True, False]
    assert "probe/copy.cl does not compile" in rows[1]["error_message"]

import numpy as np
import pytest
import scipy.linalg
import support

CPU = "--device=cpu"
# Oclgrind calls itself a GPU, so it runs the kernels that PoCL does not.
OCLGRIND = ("oclgrind", "--local-mem-size", "100000", "--compute-units", "4")
SMALL_BLOCKS = "-DTILE_STRIP=16 -DHOST_PANEL=32"
TEAM = f"--build-options={SMALL_BLOCKS} -DTEAM_ANYWHERE -DITEMS=64 -DTILE_TEAM=32 -DHOST_SHORT=1"
BANDS = f"--build-options={SMALL_BLOCKS} -DITEMS=6 -DHOST_BAND=5"
REGISTERS = TEAM.replace("SHORT=1", "SHORT=48")
FLOW = "--build-options=-DEMULATE_PTX -DHOST_PANEL=64 -DHOST_LAST=1"


@pytest.fixture
def factor(clbench, tmp_path):
    """Factors a matrix with one variant, and returns the factors, the pivots and the row."""

    def run(variant, matrix, *flags, **options):
        path = tmp_path / "matrix"
        matrix.tofile(path)
        program = clbench.parent / "tests" / "lu" / "lu_from_file"
        flags = (f"--matrix={path}", "--iterations=1", "--budget=0", *flags)
        row = support.measure(program, f"File/{variant}", *flags, **options).row()
        values = np.fromfile(f"{path}.{variant}")
        return values[: matrix.size].reshape(matrix.shape), values[matrix.size :], row

    return run


def general(n):
    return np.random.default_rng(n).uniform(-1, 1, (n, n))


def assert_like_lapack(matrix, factors, pivots):
    expected, expected_pivots = scipy.linalg.lu_factor(matrix)
    np.testing.assert_array_equal(pivots, expected_pivots)
    np.testing.assert_allclose(factors, expected, rtol=0, atol=1e-11)


def test_every_variant_on_awkward_sizes(clbench):
    assert support.check(clbench, "LU/", CPU).passed == 56


@pytest.mark.parametrize("n", [1, 5, 33, 170])
def test_pivoted_gives_lapacks_factors_and_pivots(factor, n):
    assert_like_lapack(general(n), *factor("pivoted", general(n), CPU)[:2])


def test_of_equal_pivots_the_first_is_taken(factor):
    matrix = scipy.linalg.hadamard(64, dtype=float)[::-1].copy()
    assert_like_lapack(matrix, *factor("pivoted", matrix, CPU)[:2])


@pytest.mark.parametrize("variant", ["vector4", "blocked"])
def test_without_pivoting_the_factors_are_lapacks_where_it_does_not_pivot(factor, variant):
    matrix = general(150) + 150 * np.eye(150)
    assert_like_lapack(matrix, factor(variant, matrix, CPU)[0], np.arange(150))


@pytest.mark.system_packages
@pytest.mark.parametrize(
    ("threads", "options"),
    [
        ("1", BANDS),
        ("1", REGISTERS),
        ("2", f"{TEAM} -DPATIENCE=2000000000"),
        ("1", f"{TEAM} -DPATIENCE=5"),
    ],
    ids=["bands", "registers", "a team", "a team whose members run one after another"],
)
def test_the_gpu_kernels_give_lapacks_factors_and_pivots(factor, threads, options):
    under = (*OCLGRIND, "--num-threads", threads)
    assert_like_lapack(general(41), *factor("pivoted", general(41), options, under=under)[:2])


@pytest.mark.system_packages
def test_each_strip_takes_the_fastest_way_that_holds_its_rows(factor):
    """With one compute unit, a team holds 16 rows and a tall one 32. The strips have 49, 33, 17 and 1."""
    under = ("oclgrind", "--local-mem-size", "100000", "--compute-units", "1")
    options = TEAM.replace("TEAM=32", "TEAM=16")
    factors, pivots, row = factor("pivoted", general(49), options, under=under)
    assert_like_lapack(general(49), factors, pivots)
    assert row["label"] == "pivots by a team; fallback: one work-group in strips of over 32 rows"
    launches = [(c["name"], c["count"], "-DTALL" in c.get("options", "")) for c in row["commands"]]
    assert ("factor_band", 4, False) in launches
    assert ("factor_strip_together", 1, True) in launches
    assert ("factor_short_strip", 1, False) in launches


@pytest.mark.system_packages
@pytest.mark.parametrize("options", [BANDS, REGISTERS], ids=["bands", "registers"])
def test_one_work_group_takes_the_first_of_equal_pivots_and_has_no_race(factor, tmp_path, options):
    """The rows are shuffled, so that the first place is often not the first row in memory."""
    matrix = np.random.default_rng(1).permutation(scipy.linalg.hadamard(32, dtype=float))
    under = (*OCLGRIND, "--data-races", "--log", tmp_path / "log")
    assert_like_lapack(matrix, *factor("pivoted", matrix, options, under=under)[:2])
    assert (tmp_path / "log").read_text() == ""


@pytest.mark.system_packages
def test_a_row_names_its_way_to_pivot(clbench):
    listed = support.describe(clbench, "LU/(pivoted|portable)/", "--size=48,49", REGISTERS, under=OCLGRIND)
    assert listed.row("pivoted/n:48")["label"] == "pivots in registers"
    assert listed.row("pivoted/n:49")["label"] == "pivots by a team"
    assert listed.row("portable/n:48")["label"] == "pivots by one work-group"


@pytest.mark.system_packages
def test_tiles_flow_through_a_panel(clbench):
    """Three tiles a side, of which the last is ragged, so that one waits for products of two others."""
    case = ("LU/blocked/", "--size=131", "--build-options=-DEMULATE_PTX")
    assert support.describe(clbench, *case, under=OCLGRIND).row()["label"] == "a launch for each panel"
    assert support.check(clbench, *case, under=OCLGRIND).passed == 1


@pytest.mark.system_packages
def test_tickets_go_on_from_one_panel_to_the_next(clbench):
    assert support.check(clbench, "LU/blocked/", "--size=67", FLOW, under=OCLGRIND).passed == 1


@pytest.mark.system_packages
def test_a_device_too_small_for_tiles_takes_a_launch_for_each_strip(clbench):
    under = ("oclgrind", "--local-mem-size", "49152")
    row = support.describe(clbench, "LU/blocked/", "--size=67", FLOW, under=under).row()
    assert row["label"] == "fallback: a launch for each strip"


@pytest.mark.system_packages
def test_the_gpu_kernels_across_strips_and_panels(clbench, tmp_path):
    under = (*OCLGRIND, "--data-races", "--log", tmp_path / "log")
    flags = ("--size=51", f"--build-options={SMALL_BLOCKS}")
    assert support.check(clbench, "LU/blocked/", *flags, under=under).passed == 1
    assert (tmp_path / "log").read_text() == ""


@pytest.mark.parametrize("variant", ["vector4", "blocked", "pivoted"])
def test_a_zero_pivot_is_a_failure_and_never_a_rate(factor, variant):
    matrix = general(50) + 50 * np.eye(50)
    matrix[:, 40] = 0
    row = factor(variant, matrix, CPU, status=1)[2]
    assert "zero pivot: U[40][40]" in row["error_message"]
    assert "GFLOPS" not in row


def test_one_skipped_update_fails(clbench, tmp_path):
    skip = "if (row == 300 && column == 200 && pivot == 100) return;\n  if (column > pivot)"
    flag = support.mutate(tmp_path, "lu/eliminate.cl", "if (column > pivot)", skip)
    done = support.check(clbench, "LU/scalar", CPU, "--size=400", flag, status=1)
    assert "row 300 of P*A - L*U" in done.stdout


def test_a_pivot_that_is_not_the_largest_fails(clbench, tmp_path):
    flag = support.mutate(
        tmp_path, "lu/pivot_cpu.cl", "if (size > best->size)", "if (size / 2 > best->size / 2 + (1UL << 50))"
    )
    assert "none exceeds 1" in support.check(clbench, "LU/pivoted", CPU, "--size=60", flag, status=1).stdout


def test_rows_count_two_thirds_n_cubed_and_report_their_set_up(clbench):
    for row in support.measure(clbench, "LU/(vector4|blocked)", CPU, "--size=45").rows:
        assert row["GFLOPS"] * row["real_time"] == pytest.approx(2 * 45**3 / 3)
        assert row["setup_ns"] > 0
        assert ("dgemm/cpu.cl" in row["kernels"]) == ("blocked" in row["name"])


def test_the_family_is_skipped_without_fp64(clbench, probes):
    done = support.check(
        clbench, "LU/", CPU, "--size=8", env={"LD_PRELOAD": probes.shim, "SHIM_HIDE": "cl_khr_fp64"}, status=2
    )
    assert done.skipped == 8
    assert "no fp64" in done.stdout

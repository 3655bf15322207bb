"""Gemv, and the thin products that use its kernels."""

import re
from pathlib import Path

import pytest
import support

CPU = "--device=cpu"


def gpu(log: Path, units: int = 8) -> tuple[str | Path, ...]:
    return ("oclgrind", "--compute-units", str(units), "--data-races", "--log", log)


def test_every_type_on_a_cpu_counts_the_bytes_that_it_reads(clbench: Path) -> None:
    rows = support.measure(clbench, "Gemv/teams", CPU, "--size=67x160", "--no-ceilings").rows
    assert all(row["verified"] for row in rows)
    matrix, vectors = 67 * 160, 67 + 160
    assert {(row["axes"]["type"], row["axes"]["trans"]): row["bytes"] for row in rows} == {
        **{("float", trans): 4 * (matrix + vectors) for trans in "NT"},
        **{("half", trans): 2 * (matrix + vectors) for trans in "NT"},
        ("q4", "N"): matrix // 2 + matrix // 16 + 4 * vectors,
    }


def test_the_ceiling_is_the_read_bandwidth_past_the_caches(clbench: Path) -> None:
    result = support.measure(clbench, "Gemv/teams/float/N", CPU, "--size=67x160")
    row = result.row()
    assert row["ceiling"] == "read"
    assert row["peak_percent"] == pytest.approx(
        100 * row["GB/s"] / float(result.context["ceiling.read"]), rel=0.01
    )


@pytest.mark.system_packages
@pytest.mark.parametrize(("size", "count"), [("19x96", 5), ("5x77", 4)])
def test_the_teams_of_a_gpu(clbench: Path, tmp_path: Path, size: str, count: int) -> None:
    assert support.check(clbench, "Gemv/teams", f"--size={size}", under=gpu(tmp_path / "log")).passed == count
    assert (tmp_path / "log").read_text() == ""


@pytest.mark.system_packages
@pytest.mark.parametrize(
    ("rows", "size", "label"),
    [
        ("Gemv/teams/float/N", "1x49153", "in 3 parts"),
        ("Gemv/teams/half/T", "12300x8", "in 3 parts"),
        ("Gemv/teams/q4/N", "2x16416", "in 9 parts"),
        ("Dgemm/register/row/NN.*k:[0-9]+(/manual_time)?$", "2x2x8200", "as Gemv, in 4 parts"),
    ],
)
def test_a_short_result_is_cut_along_k(
    clbench: Path, tmp_path: Path, rows: str, size: str, label: str
) -> None:
    case = (clbench, rows, f"--size={size}")
    assert support.describe(*case, under=gpu(tmp_path / "log")).row()["label"] == label
    assert support.check(*case, under=gpu(tmp_path / "log")).passed == 1
    assert (tmp_path / "log").read_text() == ""


@pytest.mark.system_packages
@pytest.mark.parametrize(("size", "label"), [("9x1312", ""), ("9x2080", ""), ("25x8224", "in 5 parts")])
def test_four_bit_rows_that_leave_hands_idle(clbench: Path, tmp_path: Path, size: str, label: str) -> None:
    case = (clbench, "Gemv/teams/q4/N", f"--size={size}")
    under = gpu(tmp_path / "log", units=1)
    assert support.describe(*case, under=under).row().get("label", "") == label
    assert support.check(*case, under=under).passed == 1
    assert (tmp_path / "log").read_text() == ""


# Each is just large enough for one compute unit to get skewed loads. Oclgrind reports a load that is not
# aligned, or that passes the end of a buffer.
@pytest.mark.system_packages
@pytest.mark.parametrize(
    ("rows", "size"),
    [
        ("Gemv/teams/float/N", "509x131"),
        ("Gemv/teams/half/N", "11x12301"),  # in parts
        ("Gemv/teams/float/T", "1009x67"),
        ("Gemv/teams/half/T", "2017x67"),  # in parts
        ("Sgemm/register/row/NT.*offset:3", "129x1x512"),
        ("Hgemm/portable/row/NT.*offset:3", "1x257x512"),
        ("Hgemm/portable/row/TN.*offset:3", "2056x1x64"),
    ],
)
def test_rows_that_are_not_aligned_get_wide_loads(
    clbench: Path, tmp_path: Path, rows: str, size: str
) -> None:
    case = (clbench, rows, f"--size={size}")
    under = gpu(tmp_path / "log", units=1)
    assert support.check(*case, under=under).passed == 1
    assert (tmp_path / "log").read_text() == ""
    refusal = "#if SKEWED\n#error skewed\n#endif\n#define TEAMS"
    refuse = support.mutate(tmp_path, "gemv/common.cl", "#define TEAMS", refusal)
    assert support.check(*case, refuse, under=under, status=1).failed == 1


@pytest.mark.system_packages
def test_a_part_that_is_dropped_fails(clbench: Path, tmp_path: Path) -> None:
    flag = support.mutate(tmp_path, "gemv/meet.cl", "*sum += as_real(other);", "")
    case = (clbench, "Gemv/teams/q4/N", "--size=2x16416", flag)
    assert support.check(*case, under=gpu(tmp_path / "log"), status=1).failed == 1


def test_one_wrong_element_fails(clbench: Path, tmp_path: Path) -> None:
    finish = "finish(table, shape"
    flag = support.mutate(
        tmp_path, "gemv/rows.cl", finish, f"if (get_group_id(0) == 2) cell[1] += 1e-3f; {finish}"
    )
    done = support.check(clbench, "Gemv/teams/float/N", CPU, "--size=67x160", flag, status=1)
    assert re.findall(r"y\[\d+\]", done.stdout) == ["y[17]"]


@pytest.mark.system_packages
@pytest.mark.parametrize(
    ("rung", "size"),
    [("Dgemm/register", "33x1x47"), ("Sgemm/register", "3x40x24"), ("Hgemm/portable", "1x40x9")],
)
def test_a_thin_product_uses_these_kernels(clbench: Path, tmp_path: Path, rung: str, size: str) -> None:
    under = gpu(tmp_path / "log")
    assert support.describe(clbench, rung, f"--size={size}", under=under).row()["label"] == "as Gemv"
    chosen = f"{rung}/(row/NN.*beta:1.5|col/TN.*beta:1.5|row/NT.*offset:3)"
    assert support.check(clbench, chosen, f"--size={size}", under=under).passed == 3
    assert (tmp_path / "log").read_text() == ""

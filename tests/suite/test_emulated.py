"""Dgemm/emulated with its portable loop. At these sizes the check recomputes C in extended precision."""

import re
from pathlib import Path

import pytest
import support

CPU = "--device=cpu"
SMALL = (CPU, "--size=20x40x150")
ROWS = "Dgemm/emulated/row/NN/"


def test_each_kind_of_input_verifies_and_its_row_names_the_path(clbench: Path) -> None:
    rows = support.measure(clbench, ROWS, *SMALL, "--full", "--no-ceilings").rows
    assert all(row["verified"] for row in rows)
    labels = {row["axes"].get("inputs", "uniform"): row["label"] for row in rows}
    moduli = {
        kind: re.fullmatch(r"emulated with (\d+) moduli, by plain OpenCL C", labels[kind]) for kind in labels
    }
    counts = {kind: int(found[1]) for kind, found in moduli.items() if found}
    assert set(counts) == {"uniform", "normal", "scaled", "sparse", "spread"}
    assert counts["uniform"] == counts["scaled"] == 14 < counts["spread"] <= 18
    assert {
        kind: label.partition(", since ")[::2] for kind, label in labels.items() if kind not in counts
    } == {
        "wild": ("native, by cpu", "the sizes within a row or column are too uneven"),
        "subnormal": ("native, by cpu", "an element is beyond 2^400 or under 2^-400"),
        "infinite": ("native, by cpu", "an element is not finite"),
    }


def test_layouts_scalars_and_strides(clbench: Path) -> None:
    assert support.check(clbench, "Dgemm/emulated/(row/NN|col/NT).*offset", *SMALL).passed == 4


def test_a_product_too_deep_for_one_sum_of_ints(clbench: Path) -> None:
    assert support.check(clbench, f"{ROWS}.*beta:1.5", CPU, "--size=2x3x131200").passed == 1


def test_the_row_is_marked_and_has_no_ceiling(clbench: Path) -> None:
    row = support.measure(clbench, f"{ROWS}.*k:150/manual", *SMALL).row()
    assert row["emulated"] is True
    assert row["flops"] == 2 * 20 * 40 * 150
    assert not {"ceiling", "peak_percent"} & row.keys()


def test_without_its_guard_the_inputs_that_it_turns_away_fail(clbench: Path, tmp_path: Path) -> None:
    flag = support.mutate(
        tmp_path, "emulated/survey.cl", "if (get_local_id(0) != 0) return;", "*choice = 14; return;"
    )
    done = support.check(clbench, f"{ROWS}.*/(normal|wild|subnormal|infinite)/", *SMALL, flag, status=1)
    assert re.findall(r"^FAILED .*/(\w+)$", done.stdout, re.M) == ["wild", "subnormal", "infinite"]


@pytest.mark.system_packages
def test_the_survey_has_no_race_and_no_kernel_strays(clbench: Path, tmp_path: Path) -> None:
    small = ("--local-mem-size", "16384", "--max-wgsize", "256")
    oclgrind = ("oclgrind", "--data-races", "--check-api", *small, "--log", tmp_path / "log")
    assert support.check(clbench, f"{ROWS}.*offset:3", "--size=5x6x70", under=oclgrind).passed == 1
    assert (tmp_path / "log").read_text() == ""

"""Hgemm. Under -DEMULATE_PTX a plain loop stands in for the matrix units."""

import os
import re
from pathlib import Path

import pytest
import support

CPU = "--device=cpu"
EMULATE = "--build-options=-DEMULATE_PTX"
PLAIN = r"Hgemm/mma/row/NN/m:[0-9]+/n:[0-9]+/k:[0-9]+/manual"
SUM = "dot_product(&job, task, top + 16 * i + 8 * (e / 2) + LANE_ROW, left + 8 * j + LANE_COLUMN + e % 2)"


@pytest.mark.system_packages
def test_the_portable_rung(clbench: Path, tmp_path: Path) -> None:
    oclgrind = ("oclgrind", "--data-races", "--log", tmp_path / "log")
    chosen = "Hgemm/portable/(row/NN.*beta:1.5|row/TT.*offset:3)"
    assert support.check(clbench, chosen, "--size=20x24x19", under=oclgrind).passed == 2
    assert (tmp_path / "log").read_text() == ""


def test_the_matrix_rungs_with_packing_and_with_parts(clbench: Path) -> None:
    flags = (CPU, EMULATE, "--size=9x7x20000")
    row = support.measure(clbench, "Hgemm/wgmma", *flags, "--no-ceilings").row()
    assert row["verified"]
    # A single core has nothing to gain from parts.
    parts = r", in \d+ parts" if len(os.sched_getaffinity(0)) > 1 else r"(, in \d+ parts)?"
    assert re.fullmatch(f"tiles of 64x64{parts}, packed first", row["label"])
    chosen = "Hgemm/mma/(row/NN.*beta:1.5|row/TT.*offset:3)"
    assert support.check(clbench, chosen, CPU, EMULATE, "--size=40x56x70").passed == 2


def test_one_element_that_is_off_by_a_fraction_of_a_term_fails(clbench: Path, tmp_path: Path) -> None:
    is_chosen = "top + left + i + j + e + LANE == 0"
    flag = support.mutate(tmp_path, "matrix/plain_loop.cl", SUM, f"{SUM} + ({is_chosen} ? 0.02f : 0)")
    done = support.check(clbench, PLAIN, CPU, EMULATE, "--size=40x56x200", flag, status=1)
    assert re.findall(r"C\[\d+\]\[\d+\]", done.stdout) == ["C[0][0]"]


def test_sums_that_are_kept_in_halves_fail(clbench: Path, tmp_path: Path) -> None:
    add = "sum += half_at(a, a_corner, A_ACROSS, p) * half_at(b, b_corner, B_ACROSS, p);"
    rounded = f"{{ {add} sum = as_float((as_uint(sum) + 0x1000) & ~0x1FFF); }}"
    flag = support.mutate(tmp_path, "matrix/plain_loop.cl", add, rounded)
    assert support.check(clbench, PLAIN, CPU, EMULATE, "--size=40x56x200", flag, status=1).failed == 1


def test_a_rung_is_skipped_where_the_device_lacks_its_instruction(clbench: Path) -> None:
    rows = support.measure(clbench, "Hgemm/(mma|wgmma)", CPU, "--size=64", "--no-ceilings").rows
    assert [row["skip_message"].split()[1] for row in rows] == ["mma.sync", "wgmma"]

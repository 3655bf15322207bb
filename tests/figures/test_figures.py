"""The docs' tables come from the recorded results."""

import subprocess
import sys
from pathlib import Path

import pytest
from made_up import stated_row, three_devices, write

from clbench_figures.cli import main

ROOT = Path(__file__).parents[2]
PAGE = "Before.\n\n<!-- figures: dgemm alpha -->\nstale\n<!-- /figures -->\n\nAfter.\n"


@pytest.fixture
def root(tmp_path):
    three_devices(tmp_path / "results")
    (tmp_path / "docs").mkdir()
    (tmp_path / "README.md").write_text(PAGE)
    return tmp_path


def test_the_docs_agree_with_the_recorded_results():
    check = subprocess.run(
        [sys.executable, ROOT / "tools" / "figures", "--check"], capture_output=True, text=True
    )
    assert check.returncode == 0, check.stdout + check.stderr


def test_check_fails_until_the_page_is_rewritten_and_again_after_an_edit(root, capsys):
    readme, where = root / "README.md", f"--root={root}"
    assert main([where, "--check"]) == 1
    assert "-stale" in capsys.readouterr().out
    assert readme.read_text() == PAGE

    assert main([where]) == 0
    text = readme.read_text()
    assert text.startswith("Before.\n\n<!-- figures: dgemm alpha -->\n\n**Alpha GPU**")
    assert text.endswith("|\n\n<!-- /figures -->\n\nAfter.\n")
    assert "Beta" not in text
    assert main([where, "--check"]) == 0

    readme.write_text(text.replace("48,000", "49,000"))
    assert main([where, "--check"]) == 1


@pytest.mark.parametrize(
    ("table", "line"),
    [
        ("headline alpha cpu", "| DGEMM, GFLOPS | 48,000 (tensor, 8192³) | 48.0 (register, 1024³) |"),
        ("sources", "| Beta GPU | Made-up OpenCL, 1.2.3 | abc1234 | – | their first 0.1 s | 1 |"),
        (
            "transpose",
            "| float 8192² | 900 (30%) | 1,350 (45%) | 1,950 (65%) | 2,850 (95%) | 2,700 (90%) | 3,000 |",
        ),
        ("dgemm", "| register | 24,000 | 4.00× tiled | 80% | 200% | 160% | 40% |"),
        ("lu cpu", "| blocked | 9.00 (7.20) | 36.0 (28.8) |"),
        ("lu cpu", "| pivoted, of vendor | 40% | 40% |"),
        ("pipeline", "| pinned | chunked | 2.63 ms | 76.0 | 1.73× | 95% | 60% | 2.0% |"),
    ],
)
def test_tables(root, capsys, table, line):
    assert main([f"--root={root}", f"--print={table}"]) == 0
    assert line in capsys.readouterr().out.splitlines()


def test_the_vendor_is_met_by_the_same_algorithm(root, capsys):
    assert main([f"--root={root}", "--print=headline alpha cpu"]) == 0
    assert [line for line in capsys.readouterr().out.splitlines() if "vendor" in line] == [
        "| … beside the vendor's | 0.800× cuBLAS (60,000) | 0.889× OpenBLAS (54.0) |",
        "| … beside the vendor's | 0.600× cuSOLVER (30,000) | – |",
        "| … beside the vendor's | 0.800× cuSOLVER (7,500) | 0.400× LAPACK (30.0) |",
    ]


def test_an_emulated_row_has_a_line_of_its_own_and_gemv_a_table(tmp_path, capsys):
    square = {"layout": "row", "trans": "NN", "m": 64, "n": 64, "k": 64}
    rows = [
        stated_row("Dgemm", "tensor", square, 60_000, flops=1e12),
        stated_row("Dgemm", "emulated", square, 90_000, flops=1e12, emulated=True),
        stated_row("Gemv", "teams", {"type": "q4", "rows": 64, "cols": 32}, 2_000, flops=1e9, bytes=1e9),
    ]
    results = f"--results={write(tmp_path / 'a.json', rows, device='GPU', clbench_format='1')}"
    assert main([results, "--print=headline"]) == main([results, "--print=gemv"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "| DGEMM, GFLOPS | 60,000 (tensor, 64³) |" in lines
    assert "| DGEMM emulated in int8, GFLOPS | 90,000 (emulated, 64³) |" in lines
    assert "| q4 64×32 | 2,000 |" in lines


def test_a_marker_in_a_code_block_is_left_alone(root):
    (root / "README.md").write_text(f"```\n{PAGE}```\n")
    assert main([f"--root={root}", "--check"]) == 0


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("<!-- figures: speed -->\n<!-- /figures -->\n", "line 1: there is no table 'speed'"),
        ("<!-- figures: lu H900 -->\n<!-- /figures -->\n", "line 1: 'H900' names none of the devices"),
        ("\n<!-- figures: lu -->\nThe rest of the page.\n", "line 2: this marker has no"),
        (f"<!-- figures: lu -->\nProse.\n{PAGE}", "line 1: this marker has no"),
        ("<!-- /figures -->\n", "line 1: this marker closes nothing"),
    ],
)
def test_a_bad_marker_changes_no_page(root, capsys, page, message):
    (root / "docs" / "bad.md").write_text(page)
    assert main([f"--root={root}"]) == 2
    assert f"docs/bad.md: {message}" in capsys.readouterr().err
    assert ((root / "README.md").read_text(), (root / "docs" / "bad.md").read_text()) == (PAGE, page)

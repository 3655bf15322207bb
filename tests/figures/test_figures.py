"""The docs' tables come from the recorded results."""

import subprocess
import sys
from pathlib import Path

import pytest
from made_up import stated_row, three_devices, write

from clbench_figures.cli import main

ROOT = Path(__file__).parents[2]
PAGE = "Before.\n\n<!-- figures: ladders alpha -->\nstale\n<!-- /figures -->\n\nAfter.\n"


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
    assert text.startswith("Before.\n\n<!-- figures: ladders alpha -->\n\n| Variant |")
    assert text.endswith("|\n\n<!-- /figures -->\n\nAfter.\n")
    assert main([where, "--check"]) == 0

    readme.write_text(text.replace("48,000", "49,000"))
    assert main([where, "--check"]) == 1


@pytest.mark.parametrize(
    ("table", "line"),
    [
        ("headline", "| Dgemm | 48,000 GFLOPS | 0.80× cuBLAS | 24,000 GFLOPS |"),
        ("headline beta", "| Transpose | 4,275 GB/s | 95% of copy | same |"),
        ("best alpha cpu", "| Dgemm | 48,000 GFLOPS (tensor, 8192³) | 48.0 GFLOPS (register, 1024³) |"),
        ("best alpha cpu", "| … portable | 24,000 GFLOPS (register) | – |"),
        ("sources", "| Beta GPU | Made-up OpenCL, 1.2.3 | abc1234 | – | their first 0.1 s | 1 |"),
        ("ladders", "| Dgemm/register | 24,000 GFLOPS | 4.00× |"),
    ],
)
def test_tables(root, capsys, table, line):
    assert main([f"--root={root}", f"--print={table}"]) == 0
    assert line in capsys.readouterr().out.splitlines()


def test_the_vendor_is_met_by_the_same_algorithm(root, capsys):
    assert main([f"--root={root}", "--print=headline"]) == 0
    assert [line for line in capsys.readouterr().out.splitlines() if "LU" in line] == [
        "| LU | 18,000 GFLOPS | 0.60× cuSOLVER | 450 GFLOPS |",
        "| LU, pivoted | 6,000 GFLOPS | 0.80× cuSOLVER | – |",
    ]


def test_an_emulated_row_has_a_line_of_its_own_and_so_has_each_type_of_a_lone_kernel(tmp_path, capsys):
    share = {"flops": 1e12, "ceiling": "fp64", "peak_percent": 90}
    rows = [
        stated_row("Mul", "a", {"n": 64}, 90_000, emulated=True, **share),
        stated_row("Mul", "b", {"n": 64}, 60_000, **share),
        *(stated_row("Scan", "c", {"type": kind, "n": 64}, 20, **share) for kind in ("q4", "half")),
    ]
    results = f"--results={write(tmp_path / 'a.json', rows, device='GPU', clbench_format='1')}"
    assert main([results, "--print=headline"]) == 0
    assert capsys.readouterr().out.splitlines()[2:] == [
        "| Mul | 60,000 GFLOPS | 90% of fp64 | same |",
        "| Mul, emulated | 90,000 GFLOPS | – | same |",
        "| Scan, q4 | 20.0 GFLOPS | 90% of fp64 | same |",
        "| Scan, half | 20.0 GFLOPS | 90% of fp64 | same |",
    ]


def test_a_marker_in_a_code_block_is_left_alone(root):
    (root / "README.md").write_text(f"```\n{PAGE}```\n")
    assert main([f"--root={root}", "--check"]) == 0


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("<!-- figures: speed -->\n<!-- /figures -->\n", "line 1: there is no table 'speed'"),
        ("<!-- figures: best H900 -->\n<!-- /figures -->\n", "line 1: 'H900' names none of the devices"),
        ("\n<!-- figures: best -->\nThe rest of the page.\n", "line 2: this marker has no"),
        (f"<!-- figures: best -->\nProse.\n{PAGE}", "line 1: this marker has no"),
        ("<!-- /figures -->\n", "line 1: this marker closes nothing"),
    ],
)
def test_a_bad_marker_changes_no_page(root, capsys, page, message):
    (root / "docs" / "bad.md").write_text(page)
    assert main([f"--root={root}"]) == 2
    assert f"docs/bad.md: {message}" in capsys.readouterr().err
    assert ((root / "README.md").read_text(), (root / "docs" / "bad.md").read_text()) == (PAGE, page)

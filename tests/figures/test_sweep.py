"""tools/dev/sweep's pictures."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def draw(tmp_path):
    """Draws LU's picture from rows of (variant, n, GFLOPS), in a tree of its own."""
    (tmp_path / "tools/dev").mkdir(parents=True)
    (tmp_path / "docs").mkdir()
    script = shutil.copy(ROOT / "tools/dev/sweep", tmp_path / "tools/dev")

    def run(*rows):
        benchmarks = [
            {"variant": variant, "axes": {"n": n}, "GFLOPS": rate, "real_time": 1 / rate, "wall_ns": 2 / rate}
            for variant, n, rate in rows
        ]
        document = {"context": {"device": "A <b> & C"}, "benchmarks": benchmarks}
        (tmp_path / "lu-0-clbench.json").write_text(json.dumps(document))
        return subprocess.run(
            [sys.executable, script, "draw", tmp_path, "lu"], capture_output=True, text=True
        )

    return run


def test_each_variant_is_set_beside_its_like_with_the_weakest_first(draw, tmp_path):
    done = draw(
        *(
            ("blocked", 8, 200),
            ("cusolver_nopivot", 8, 100),
            ("blocked", 9, 50),
            ("cusolver_nopivot", 9, 100),
        ),
        *(("pivoted", 8, 30), ("cusolver", 8, 20)),
    )
    assert "without pivoting: 2 shapes, geometric mean 1.000, least 0.500 at n = 9" in done.stdout
    picture = ElementTree.parse(tmp_path / "docs/lu-sweep.svg")
    texts = [text.text for text in picture.findall("{*}text")]
    assert "(A <b> & C)" in texts[0]
    assert [text for text in texts if text.endswith("0×")] == ["0.50×", "2.00×", "1.50×"]
    widths = [float(bar.get("width")) for bar in picture.findall("{*}rect")[1:]]
    assert [width / widths[0] for width in widths] == pytest.approx([1, 4, 3], rel=0.01)


def test_a_row_without_its_peer_is_named(draw):
    done = draw(("blocked", 8, 200), ("cusolver", 8, 100))
    assert (done.returncode, "no cusolver_nopivot at {'n': 8}" in done.stderr) == (1, True)

"""A sweep's way from result files to its table and its chart."""

from xml.etree import ElementTree

import pytest
from made_up import stated_row, write

from clbench_figures.cli import main
from clbench_figures.sweeps import bars_of, to_csv
from clbench_track.analysis.report.survey import read_survey
from clbench_track.base.errors import TrackError


def factor(variant, n, rate, **facts):
    return stated_row("LU", variant, {"n": n}, rate, flops=1e9, **facts)


def keep(root, *rows):
    (device,) = read_survey([write(root / "a.json", rows, device="A <b> & C", clbench_format="1")]).devices
    for folder in ("data", "docs"):
        (root / folder).mkdir()
    (root / "data/lu-sweep.csv").write_text(to_csv(list(bars_of(device))))


def test_each_variant_is_set_beside_its_like_with_the_weakest_first(tmp_path):
    own = (factor("blocked", 8, 200), factor("blocked", 9, 50), factor("pivoted", 8, 30, algorithm="p"))
    peers = (factor("plain", 8, 100, role="vendor"), factor("plain", 9, 100, role="vendor"))
    keep(tmp_path, *own, *peers, factor("full", 8, 20, role="vendor", algorithm="p"))
    (tmp_path / "docs/a.md").write_text("<!-- figures: sweeps -->\n<!-- /figures -->\n")
    assert main([f"--root={tmp_path}"]) == 0
    assert (
        "| [LU/blocked](lu-sweep.svg) | plain | 2 | 1.00× | 0.50× |" in (tmp_path / "docs/a.md").read_text()
    )
    chart = ElementTree.parse(tmp_path / "docs/lu-sweep.svg")
    texts = [text.text for text in chart.findall("{*}text")]
    assert "(A <b> & C)" in texts[0]
    assert [text for text in texts if text.endswith("0×")] == ["0.50×", "2.00×", "1.50×"]
    widths = [float(bar.get("width")) for bar in chart.findall("{*}rect")[1:]]
    assert [width / widths[0] for width in widths] == pytest.approx([1, 4, 3], rel=0.01)

    (tmp_path / "docs/lu-sweep.svg").write_text("<svg/>")
    assert main([f"--root={tmp_path}", "--check"]) == 1


def test_a_row_without_its_peer_is_named(tmp_path):
    with pytest.raises(TrackError, match="has no peer"):
        keep(tmp_path, factor("blocked", 8, 200), factor("full", 8, 100, role="vendor", algorithm="p"))


@pytest.mark.parametrize("line", ["", "a,b\n", "GPU,LU/a,peer,n=8,9,GFLOPS,0,\n"])
def test_a_damaged_file_is_named(tmp_path, capsys, line):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/lu-sweep.csv").write_text(to_csv([]) + line)
    assert main([f"--root={tmp_path}"]) == 2
    assert "lu-sweep.csv" in capsys.readouterr().err

"""tools/dev/screenshots, in a tree of its own."""

import shutil

import pytest
import support
from made_up import Machine
from made_up_traces import pipeline, write_trace


@pytest.mark.system_packages
def test_both_pictures_are_drawn(tmp_path):
    for folder in ("tools/dev", "docs", "data"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "tools/track").symlink_to(support.ROOT / "tools/track")
    Machine("GPU").record(tmp_path / "results")
    write_trace(tmp_path / "data/pipeline-trace.json", pipeline("chunked", 3))
    support.run(shutil.copy(support.ROOT / "tools/dev/screenshots", tmp_path / "tools/dev"))
    blank = 10_000  # bytes
    assert all((tmp_path / f"docs/{name}.png").stat().st_size > blank for name in ("report", "timeline"))

import shutil

import pytest

from clbench_track.results.case_file import case_text

HEADING = "kernel void run(global float* out, global const float* in, int n) {\n"
COUNT = 1 << 20


@pytest.fixture(autouse=True)
def simulator(clbench, monkeypatch):
    path = clbench.parent / "clbench-simulator"
    if not path.is_file() and not shutil.which("oclgrind"):
        pytest.skip("this system has no Oclgrind")
    monkeypatch.setenv("CLBENCH_SIMULATOR", str(path))


@pytest.fixture
def write_kernel(tmp_path, monkeypatch):
    """Writes the case file FOLDER/NAME, whose body starts on line 2 of NAME.cl."""
    monkeypatch.chdir(tmp_path)

    def write(path, body, items=COUNT, group=256, expect="anything", **keys):
        stem = tmp_path / path
        stem.parent.mkdir(exist_ok=True)
        stem.with_suffix(".cl").write_text(f"{HEADING}{body}\n}}\n")
        arguments = [
            {"type": "float", "count": COUNT, "expect": expect},
            {"type": "float", "count": COUNT, "input": 1},
            {"type": "int", "value": COUNT},
        ]
        launch = {"file": f"{stem.name}.cl", "kernel": "run", "global": items, "local": group}
        stem.with_suffix(".case.toml").write_text(case_text(launch | {"arguments": arguments} | keys))

    return write

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def clbench():
    """The built executable."""
    path = Path(os.environ.get("CLBENCH", ROOT / "build" / "clbench")).resolve()
    if not path.is_file():
        pytest.fail(f"{path} is not built: run tools/test, or set CLBENCH")
    return path

"""The timeline shares the report's browser fixtures and made-up data."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "report" / "support"))

from chromium import browser, page  # noqa: F401

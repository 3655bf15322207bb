"""The figures share the report's made-up results."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "report" / "support"))

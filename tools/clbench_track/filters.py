"""Writing values for --benchmark_filter."""

import re
from collections.abc import Iterable


def exact_filter(names: Iterable[str]) -> str:
    """A POSIX extended regular expression for just these names. `re.escape` would escape too much."""
    escaped = (re.sub(r"[.\[\\()*+?{|^$]", r"\\\g<0>", name) for name in names)
    return f"^({'|'.join(escaped)})$"

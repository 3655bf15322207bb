"""The page of a GitHub job."""

import os
from pathlib import Path


def add_to_job_summary(markdown: str) -> bool:
    """Returns whether this job has a summary."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8", errors="replace") as file:
            file.write(markdown)
    return bool(path)

"""Fixtures for the report. The modules in support/ also serve the timeline's and the figures' tests."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent / "support"))

from chromium import browser, page  # noqa: F401
from made_up import three_devices
from pages import build


@pytest.fixture(scope="session")
def results(tmp_path_factory):
    return three_devices(tmp_path_factory.mktemp("results"))


@pytest.fixture(scope="session")
def report(results, tmp_path_factory):
    return build(tmp_path_factory.mktemp("page"), results)

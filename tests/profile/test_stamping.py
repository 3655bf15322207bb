"""Launches that have the application's own events, on a stand-in for a driver that can pause its stamps."""

import re
import subprocess

import pytest

BUMP = "bump/global:8/local:1"
SAMPLED = ["--sample=always", "--preload"]  # which puts the stand-in below the layer


@pytest.fixture
def _switch(application, monkeypatch):
    monkeypatch.setenv("OPENCL_LAYERS", str(application.parent / "libswitch_layer.so"))


def stamped(done):
    return int(re.search(r"the driver stamped (\d+) launches", done.err)[1])


@pytest.mark.usefixtures("_switch")
def test_only_the_sample_is_stamped(profile, application):
    done = profile(application, "events", 8000, 100, options=SAMPLED)
    row = done.rows["idle/global:1/local:1"]
    assert row["launches"] == 8001 and "warning" not in row
    assert 256 + 7000 / 32 < row["launches_timed"] == stamped(done) < 256 + 8000 / 8


@pytest.mark.usefixtures("_switch")
def test_one_thread_never_costs_another_its_stamps(profile, application):
    done = profile(application, "relay", 4000, options=SAMPLED)
    assert done.out == f"counted {3 * 4000 * 8}\n"
    assert done.rows[BUMP]["launches_timed"] < done.rows[BUMP]["launches"] == 3 * 4000
    assert done.rows["read-buffer/bytes:4"]["launches"] == 3 * 4 + 1
    assert not [row["warning"] for row in done.rows.values() if "warning" in row]


@pytest.mark.usefixtures("_switch")
def test_the_application_can_turn_the_switch_itself(profile, application):
    done = profile(application, "turn", 600, options=SAMPLED)
    alone = subprocess.run([application, "turn", "600"], capture_output=True, text=True, check=True).stdout
    assert (
        done.out == alone == "flags 0 to 0, 0 stamped\nflags 0 to 2, 600 stamped\nflags 2 to 0, 0 stamped\n"
    )
    assert done.rows[BUMP]["launches"] == 1800 and "warning" not in done.rows[BUMP]
    assert 256 + 600 < done.rows[BUMP]["launches_timed"] < 256 + 600 + 200


def test_without_the_switch_all_are_timed(profile, application):
    row = profile(application, "events", 1000, 100, options=SAMPLED).rows["idle/global:1/local:1"]
    assert row["launches"] == 1001 and "launches_timed" not in row

"""Which launches are timed, on a stand-in for a driver that can pause its stamps and has fixed times."""

import re
import subprocess

import pytest

BUMP = "bump/global:8/local:1"
IDLE = "idle/global:1/local:1"
ALWAYS = "--sample=always"


@pytest.fixture
def on_stand_in(profile, application):
    """Profiles the application with the stand-in first among the layers, which is next to the driver."""

    def run(*scenario, options=(ALWAYS,), command_ns="5000"):
        script = 'OPENCL_LAYERS="$0${OPENCL_LAYERS:+:$OPENCL_LAYERS}" exec env "$@"'
        below = ("sh", "-c", script, application.parent / "libswitch_layer.so", f"COMMAND_NS={command_ns}")
        return profile(*below, application, *scenario, options=options)

    return run


def stamped(done):
    return int(re.search(r"the driver stamped (\d+) launches", done.err)[1])


@pytest.mark.parametrize("scenario", ["speed", "events"])
def test_only_a_sample_is_stamped_and_it_stands_for_all(on_stand_in, scenario, way):
    done = on_stand_in(scenario, 8000, 100, options=[ALWAYS, *way])
    row = done.rows[IDLE]
    assert row["launches"] == row["iterations"] == 8001
    assert 256 + 7000 / 32 < row["launches_timed"] == stamped(done) < 256 + 8000 / 8
    assert row["quantiles_ns"] == [5000] * 5
    assert row["total_ns"] >= 8001 * 5000  # with whatever held up the real device
    assert "warning" not in row and f"estimated from {row['launches_timed']:,} launches" in done.err


@pytest.mark.parametrize(
    ("command_ns", "sampled"),
    [("99999", True), ("100000", False), ("2000000" + " 5000" * 9, False)],
    ids=["just short", "just long", "mostly short, but long on average"],
)
def test_a_kernel_is_short_by_its_mean(on_stand_in, command_ns, sampled):
    row = on_stand_in("speed", 1000, 100, command_ns=command_ns).rows[IDLE]
    assert row["launches"] == 1001 and ("launches_timed" in row) == sampled


@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        (("speed", 1000, 100), []),
        (("speed", 1000, 100), ["--sample=never"]),
        (("speed", 1000, 100), [ALWAYS, "--trace=trace.json"]),
        (("speed", 255, 1), [ALWAYS]),
        (("times", 1000), [ALWAYS]),
    ],
    ids=["on a CPU", "when asked", "in a trace", "the first launches", "where the application profiles"],
)
def test_every_launch_is_timed(on_stand_in, scenario, options):
    whole = on_stand_in(*scenario, options=options).rows["all-commands/total"]
    assert whole["launches"] >= scenario[1] and "launches_timed" not in whole


@pytest.mark.parametrize("between_waits", [1, 100], ids=["seen by a wait", "seen by a late start"])
def test_a_rare_long_launch_is_in_the_total(on_stand_in, between_waits):
    row = on_stand_in("rare", 200_000_000, between_waits).rows["spin/total"]
    assert row["launches_timed"] < 500
    assert row["real_time"] > 200_000_000 / 10  # no processor makes ten dependent turns in a nanosecond


def test_a_long_launch_that_is_drawn_stands_only_for_itself(on_stand_in):
    row = on_stand_in("speed", 1000, 1, command_ns="5000 " * 270 + "100000000000" + " 5000" * 800).rows[IDLE]
    assert 100e9 < row["total_ns"] < 2 * 100e9


def test_one_thread_never_costs_another_its_stamps(on_stand_in):
    done = on_stand_in("relay", 4000)
    assert done.out == f"counted {3 * 4000 * 8}\n"
    assert done.rows[BUMP]["launches_timed"] < done.rows[BUMP]["launches"] == 3 * 4000
    assert done.rows["read-buffer/bytes:4"]["launches"] == 3 * 4 + 1
    assert not [row for row in done.rows.values() if "no timestamps" in row.get("warning", "")]


def test_the_application_can_turn_the_switch_itself(on_stand_in, application):
    done = on_stand_in("turn", 600)
    stand_in = f"OPENCL_LAYERS={application.parent / 'libswitch_layer.so'}"
    alone = subprocess.check_output(["env", stand_in, application, "turn", "600"], text=True)
    assert (
        done.out == alone == "flags 0 to 0, 0 stamped\nflags 0 to 2, 600 stamped\nflags 2 to 0, 0 stamped\n"
    )
    assert done.rows[BUMP]["launches"] == 1800 and "warning" not in done.rows[BUMP]
    assert 256 + 600 < done.rows[BUMP]["launches_timed"] < 256 + 600 + 200


def test_a_driver_without_the_switch_times_every_launch_that_has_an_event(profile, application):
    row = profile(application, "events", 1000, 100, options=[ALWAYS]).rows[IDLE]
    assert row["launches"] == 1001 and "launches_timed" not in row

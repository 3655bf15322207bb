"""No driver's timestamps make a false number. The shim plays the drivers."""

import pytest
import support

PAUSE_NS = 5e6  # of Pause/short


def test_a_sound_clock_is_the_devices(probes):
    row = probes.measure("Copy").row()
    assert row["clock"] == "device"
    assert "warning" not in row


@pytest.mark.parametrize("rate", [0, 1 / 41.67, 1000])
def test_a_clock_at_the_wrong_rate_gives_way_to_the_hosts(probes, rate, tmp_path):
    trace = tmp_path / "trace.json"
    result = probes.measure("Pause/short|Claim/half", f"--trace={trace}", SHIM_CLOCK=rate)
    for row in result.rows:
        assert (row["clock"], row["verified"], row["host_dependent"]) == ("host", True, True)
        assert row["warning"].startswith("timed by the host's clock")
        assert "commands" not in row
    assert PAUSE_NS < result.row("Pause")["real_time"] < 1000 * PAUSE_NS
    assert float(result.context["ceiling.probe"]) < 1000  # a megabyte in a microsecond
    assert not trace.exists()


@pytest.mark.parametrize(("duration", "cause"), [(-50, "make no sense"), (0, "too coarse")])
def test_useless_stamps_in_one_row_give_way_to_the_hosts_clock(probes, duration, cause):
    row = probes.measure("Pause/short" if duration else "Copy", SHIM_DURATIONS=duration).row()
    assert (row["clock"], row["real_time"] > 1000) == ("host", True)
    assert cause in row["warning"]


def test_the_hosts_clock_waits_for_the_run_even_if_the_driver_does_not(probes):
    row = probes.measure("Copy", "--size=30000000", SHIM_CLOCK=0, SHIM_NO_FINISH=1).row()
    assert row["GB/s"] < 1000  # more than any CPU copies; without the wait, it is ten times that


def test_checking_needs_no_stamps(probes):
    assert probes.check("Copy", SHIM_CLOCK=0).passed == 2


def test_a_device_time_past_the_wall_clock_warns(probes):
    assert "exceeds the wall clock" in probes.measure("Copy", SHIM_DURATIONS=10**13).row()["warning"]


def test_a_device_time_far_below_the_wall_clock_warns(probes):
    row = probes.measure("Copy", "--size=30000000", SHIM_DURATIONS=500).row()
    assert row["warning"].startswith("far below the wall clock")


def test_a_library_with_a_queue_of_its_own_warns(probes):
    rows = probes.measure("Elsewhere", "--iterations=1", "--benchmark_repetitions=10").rows[:10]
    assert "a queue of its own" in min(rows, key=lambda row: row["real_time"])["warning"]


def test_a_library_call_does_not_rest_on_markers(probes):
    calls = probes.calls("Pause/library", "--iterations=1", "--cache=warm", SHIM_MARKERS=1)
    launches = [call.split()[1] for call in calls if call.startswith("launch")]
    assert launches[-5:] == ["delay", "delay", "copy", "copy", "delay"]


def test_a_coarse_timer_gives_a_time_between_its_ticks_and_says_so(probes):
    row = probes.measure("Copy", "--iterations=1000", SHIM_TICK=1000, SHIM_DURATIONS=2400).row()
    assert row["real_time"] == pytest.approx(2400, abs=120)  # eight standard errors
    assert "ticks of the device's timer" in row["warning"]


def test_an_amd_card_goes_by_its_board(probes):
    board = "AMD Radeon RX 6800"
    context = probes.measure("Refuse", "--device=radeon", SHIM_BOARD=board).context
    assert (context["device"], context["board"], context["model"]) == ("gfx1030", board, board)
    assert f"Device    {board}" in probes.run("Refuse", SHIM_BOARD=board).stdout


def test_a_home_that_cannot_be_written_still_has_the_cpu(probes, tmp_path):
    (tmp_path / "file").touch()
    env = {"HOME": tmp_path / "file", "XDG_CACHE_HOME": None, "POCL_CACHE_DIR": None, "TMPDIR": tmp_path}
    done = support.run(probes.program, "--list-devices", env=env)
    assert "(cpu)" in done.stdout
    assert f"PoCL's cache is {tmp_path}/clbench-pocl-" in done.stderr


def test_a_doubtful_ceiling_is_pointed_out(probes):
    done = probes.run("Claim/half", *support.QUICK, SHIM_DURATIONS=10**13)
    assert "the probe ceiling is doubtful: a device time of" in done.stderr

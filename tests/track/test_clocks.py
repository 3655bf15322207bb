"""The device's clock and the host's never meet, and a change in the device's speed is named."""

import json

from track_samples import JITTER, by_name, compare, entry, run_of, write

from clbench_track.cli import main


def side(time, **keys):
    return [run_of([entry("A", time * factor, role="kernel", **keys)]) for factor in JITTER]


def test_times_from_two_clocks_are_not_compared():
    for new in (side(200, clock="host"), side(200)[:3] + side(200, clock="host")[3:]):
        comparison = compare(side(100, clock="device"), new)
        row = by_name(comparison)["A"]
        assert (row.verdict, row.change, comparison.exit_status) == ("inconclusive", None, 0)
        assert "host's clock" in row.reason
    assert by_name(compare(side(100, clock="host"), side(200, clock="host")))["A"].verdict == "slower"


def test_a_change_of_clock_is_no_step_in_a_history(tmp_path, capsys):
    def steps(later_clock):
        for index in range(12):
            time, clock = (100, "device") if index < 6 else (200, later_clock)
            write(
                tmp_path / f"{index}.json", [entry("A", time * JITTER[index % 6], role="kernel", clock=clock)]
            )
        assert main(["history", str(tmp_path), "--format=json"]) == 0
        return len(json.loads(capsys.readouterr().out)["steps"])

    assert (steps("device"), steps("host")) == (1, 0)


def test_a_lower_clock_is_named_beside_a_slowdown():
    base = side(100, clock_mhz=1980, throttle="")
    row = by_name(compare(base, side(114, clock_mhz=1740, throttle="power")))["A"]
    assert row.differences == ("the device's clock (1980 → 1740 MHz; throttled: power)",)
    assert by_name(compare(base, side(114, clock_mhz=1975)))["A"].differences == ()

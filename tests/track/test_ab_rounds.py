"""How `ab` spends its budget, on a clock that only the rounds move."""

import pytest
from track_samples import entry, run_of

from clbench_track.analysis.ab.rounds import Experiment, Limits
from clbench_track.analysis.compare.policy import Policy

STEADY = {f"steady{i}": [100] for i in range(8)}
WILD = {f"wild{i}": [100, 50, 200, 70, 140, 40] for i in range(8)}


def simulate(changes, budget, keys=lambda _name: {}, **context):
    """Each row takes a second a round, and `changes` cycles through NEW's times."""
    played = []

    def play(names, number, deadline):
        played.append(sorted(names))
        assert clock() <= deadline
        times = {name: changes[name][number % len(changes[name])] for name in names}
        base = run_of([entry(name, **keys(name)) for name in names], **context)
        return base, run_of([entry(name, time, **keys(name)) for name, time in times.items()], **context)

    def clock():
        return sum(map(len, played))

    return played, Experiment(("A", "B"), Policy(), Limits(32, budget), clock).run(play, changes)


def test_a_round_that_would_not_fit_brings_the_look_forward_and_leaves_the_time_to_undecided_rows():
    played, section = simulate({"noisy": [100, 70, 140]} | {f"fast{i}": [50] for i in range(9)}, budget=24.5)
    assert [len(names) for names in played] == [10, 10, 1, 1, 1, 1]
    assert "Stopped at --budget=24.5s after 6 interleaved rounds, with 1 row undecided" in section.notes[-1]


def test_a_short_budget_goes_to_rows_that_look_slower_or_are_near_a_verdict():
    played, section = simulate({"near": [100, 97, 103], "slower": [150, 150, 90]} | WILD, budget=30)
    assert len(played[0]) == 10 and all("slower" in names for names in played[:3])
    assert sum("near" in names for names in played) > sum("wild0" in names for names in played)
    assert sum(map(len, played)) <= 30
    verdicts = {row.name: row.verdict for row in section.judgements}
    assert verdicts["slower"] == "slower" and verdicts["wild0"] == "inconclusive"


def test_the_last_rounds_go_to_a_row_that_looks_clearly_slower():
    played, section = simulate({"slow": [125, 112, 120]} | {f"same{i}": [100] for i in range(19)}, budget=30)
    assert played[1:3] == [["slow"]] * 2
    assert (section.judgements[0].name, section.judgements[0].verdict) == ("slow", "slower")


def test_rows_that_are_out_of_reach_take_turns():
    played, _ = simulate({name: [100, 50, 190] for name in WILD}, budget=60)
    turns = [sum(name in names for names in played) for name in WILD]
    assert min(turns) >= 6  # of the 7.5 that an even share would be


def test_only_a_short_budget_lets_steady_rows_leave_after_two_rounds():
    for budget, third in ((50, ["slow"]), (1000, ["slow", *STEADY])):
        played, section = simulate(STEADY | {"slow": [108]}, budget)
        assert played[2:] == [third]
        assert {row.name: row.verdict for row in section.judgements} == {
            "slow": "slower",
            **dict.fromkeys(STEADY, "same"),
        }


@pytest.mark.parametrize(
    ("device", "throttle", "budget", "going_on"),
    [("gpu", "power", 100, 8), ("cpu", "power", 100, 16), ("gpu", "", 100, 16), ("gpu", "power", 999, 16)],
)
def test_on_a_quiet_gpu_a_short_budget_spares_steady_rows_a_second_round(device, throttle, budget, going_on):
    def keys(name):
        noise = {"noise_percent": 0.1} if name in STEADY else {"noise_percent": 6, "throttle": throttle}
        return {"role": "kernel"} | noise

    heavy = {f"heavy{i}": [100, 101] for i in range(8)}
    played, section = simulate(STEADY | heavy, budget, keys, device_type=device)
    assert len(played[1]) == going_on and "heavy0" in played[1]
    assert {row.verdict for row in section.judgements} == {"same"}


def test_once_the_gate_has_failed_only_rows_that_look_slower_go_on():
    played, section = simulate({"slow": [200], "noisy": [70, 140, 100], "suspect": [100, 150]}, budget=1000)
    assert played[3:5] == [["noisy", "suspect"]] * 2 and played[-1] == ["suspect"]
    assert {row.name for row in section.judgements if row.is_regression} == {"slow", "suspect"}
    assert "as the gate has failed" in section.notes[-1]

"""`profile` as a wrapper: it leaves the application its input, output, signals and exit status."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from track_projects import TRACK, wait_until

from clbench_track.analysis.report.families import families_of
from clbench_track.analysis.report.survey import read_survey


def test_input_output_files_and_status_are_the_applications(profile, application):
    script = '"$0" count 1; cat; echo "[$LC_CTYPE]" >&2; echo more >/dev/fd/"$1"; exit 42'
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("LC_", "LANG"))}
    with Path("extra").open("w") as extra:
        how = {"input": b"typed\n", "env": environment, "pass_fds": [extra.fileno()]}
        done = profile(
            "sh", "-c", script, application, extra.fileno(), options=["--quiet"], apart=True, **how
        )
    assert (done.status, done.out, Path("extra").read_text()) == (42, "counted 8\ntyped\n", "more\n")
    assert (
        done.err
        == "[]\nWarning: run.json is marked as failed, since the application exited with status 42.\n"
    )
    assert done.rows["bump/total"]["launches"] == 1


def test_a_signal_reaches_the_application_and_the_result_is_written(track, application):
    script = '"$0" count 1; trap "exit 7" TERM; touch ready; while :; do sleep 0.05; done'
    with subprocess.Popen([*TRACK, "profile", "--", "sh", "-c", script, application]) as process:
        wait_until(Path("ready").exists)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 7
    assert "bump/total" in Path("profile.json").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name the application"),
        (["--", "./absent"], "cannot run ./absent"),
        (["-o", ".", "--", "touch", "ran"], "it is a folder"),
        (["-o", "a", "--trace", "./a", "--", "touch", "ran"], "both name a"),
    ],
)
def test_bad_usage_is_refused_before_the_application_runs(track, arguments, message):
    done = track("profile", *arguments)
    assert done.status == 2 and message in done.err
    assert not Path("ran").exists() and not Path("profile.json").exists()


def test_the_layer_may_lie_in_any_folder(profile, application, monkeypatch, way):
    Path("odd: place").mkdir()
    monkeypatch.setenv("CLBENCH_LAYER", shutil.copy(os.environ["CLBENCH_LAYER"], "odd: place"))
    assert profile(application, "count", 2, options=way).rows["bump/total"]["launches"] == 2


def test_the_other_commands_read_the_result(track, application):
    for number, launches in enumerate((10, 10, 20)):
        track("profile", "-o", f"runs/{number}.json", "--", application, "count", launches)
    done = track("compare", "runs/0.json", "runs/2.json")
    assert done.status == 1 and "bump/total [launches]" in done.out
    assert track("compare", "runs/0.json", "runs/0.json", "--fail-on=unverified").status == 1
    assert track("history", "runs").status == 0
    assert track("report", "runs", "-o", "report.html").status == 0
    assert "bump/global:8/local:1" in Path("report.html").read_text()
    survey = read_survey([Path("runs")])
    assert [len(device.results) for device in survey.devices] == [2, 1]  # one for each command
    assert families_of(survey.devices) == []

"""`profile` as a wrapper: it leaves the application its input, output, signals and exit status."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from track_projects import TRACK, wait_until

from clbench_track.analysis.report.families import families_of
from clbench_track.analysis.report.survey import read_survey
from clbench_track.results.read.files import read_results
from clbench_track.subjects.application import descendants

TOTAL = "bump/total/manual_time"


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


def test_a_device_has_the_identity_that_clbench_gives_it(profile, application, clbench):
    listing = subprocess.check_output([clbench, "--list-devices", "--benchmark_format=json"])
    context = profile(application, "count", 1).result["context"]
    keys = ("board", "model", "device_id")
    assert [context[key] for key in keys] in [[device[key] for key in keys] for device in json.loads(listing)]


def test_a_signal_reaches_the_application_and_the_result_is_written(track, application):
    script = '"$0" count 1; trap "exit 7" TERM; touch ready; while :; do sleep 0.05; done'
    with subprocess.Popen([*TRACK, "profile", "--", "sh", "-c", script, application]) as process:
        wait_until(Path("ready").exists)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 7
    assert "bump/total" in Path("profile.json").read_text()


# Prints how many SIGTERMs it gets, until a SIGUSR1 comes after them.
COUNTS_SIGNALS = """
import os, signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGUSR1])
print(flush=True)
signal.sigwait([signal.SIGTERM])
print(flush=True)
signal.sigwait([signal.SIGUSR1])
print(1 + (signal.SIGTERM in signal.sigpending()))
"""


def test_a_signal_to_the_group_arrives_once(track):
    command = [*TRACK, "profile", "--", sys.executable, "-c", COUNTS_SIGNALS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()
        wait_until(lambda: catches(process.pid, signal.SIGUSR2))
        process.send_signal(signal.SIGSTOP)  # so that the application has had the first before any second
        os.killpg(process.pid, signal.SIGTERM)
        process.stdout.readline()
        process.send_signal(signal.SIGCONT)
        time.sleep(0.3)
        process.send_signal(signal.SIGUSR1)
        assert process.stdout.read() == b"1\n"


def catches(pid, number):
    return (
        int(re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{pid}/status").read_text())[1], 16) >> number - 1 & 1
    )


@pytest.mark.parametrize("trap", ["", "trap '' PIPE;"])
def test_an_ignored_sigpipe_stays_ignored(track, trap):
    script = f'{trap} grep SigIgn /proc/self/status; "$@" grep SigIgn /proc/self/status; true'
    done = subprocess.run(["sh", "-c", script, "sh", *TRACK, "profile", "--"], capture_output=True)
    alone, profiled = done.stdout.splitlines()
    assert alone == profiled


def test_a_child_that_outlives_its_parent_is_measured_or_named(profile, application, monkeypatch):
    script = '"$0" count 2; (sleep 0.1; exec setsid "$0" count 5) &'
    monkeypatch.setattr(descendants, "_PATIENCE_SECONDS", 60)
    wall = profile("sh", "-c", script, application).rows["whole-run/wall"]
    assert wall["launches"] == 3 + 6 and "unmeasured" not in wall

    monkeypatch.setattr(descendants, "_PATIENCE_SECONDS", 0.1)
    done = profile("sh", "-c", '"$0" count 2; sleep 60 & echo $! > pid', application)
    os.kill(int(Path("pid").read_text()), signal.SIGKILL)
    assert "Warning: 1 process outlived the application" in done.err


def test_each_rank_of_a_job_has_its_own_file(profile, application, monkeypatch):
    for rank in (0, 2):
        monkeypatch.setenv("SLURM_PROCID", str(rank))
        profile(application, "count", 1 + rank)
    assert [
        read_results(path)[0].rows[TOTAL].launches for path in map(Path, ("run.json", "run-rank2.json"))
    ] == [1, 3]


def test_a_launch_that_dwarfs_the_others_is_pointed_out(profile, application):
    below = (
        "sh",
        "-c",
        'OPENCL_LAYERS="$0:$OPENCL_LAYERS" exec "$@"',
        application.with_name("libswitch_layer.so"),
    )
    for times, warned in (("9000000 1000 1000 1000 1000", True), ("9000 1000 1000 1000 1000", False)):
        done = profile("env", f"COMMAND_NS={times}", *below, application, "count", 5)
        assert ("a second run" in done.err) == warned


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
    Path("gate.toml").write_text('counters = { launches = { better = "lower" } }')
    done = track("compare", "runs/0.json", "runs/2.json", "--config=gate.toml")
    assert done.status == 1 and "bump/total [launches]" in done.out
    assert track("compare", "runs/0.json", "runs/0.json", "--fail-on=unverified").status == 1
    assert track("history", "runs").status == 0
    assert track("report", "runs", "-o", "report.html").status == 0
    assert "bump/global:8/local:1" in Path("report.html").read_text()
    survey = read_survey([Path("runs")])
    assert [len(device.results) for device in survey.devices] == [2, 1]  # one for each command
    assert families_of(survey.devices) == []

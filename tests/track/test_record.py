import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from track_projects import TRACK, Project, calls, fake, wait_until

from clbench_track.results.read.files import read_results

COMMIT = "c0ffee" + "0" * 34
TWO_DEVICES = [
    {"index": "0:0", "name": "Fake GPU", "type": "gpu", "device_id": "1"},
    {"index": "1:0", "name": "Fake/CPU®", "type": "cpu", "device_id": "2"},
]


def record(track, benchmarks, *flags, runs=1, **plan):
    return track("record", f"--executable={fake('bénch mark', benchmarks, **plan)}", f"--runs={runs}", *flags)


def statuses(run):
    return {name: row.status for name, row in run.rows.items()}


def test_each_run_is_a_process_and_a_file(track):
    outcome = record(
        track, {"a": 1, "b": 2}, "--filter=a", "--size=8", "--", "--cache", runs=3, context={"commit": COMMIT}
    )
    assert (outcome.status, outcome.out) == (0, f"results/fake-gpu/{COMMIT}\n")
    assert "Run 3 of 3" in outcome.err
    assert [list(run.rows) for run in read_results(Path(outcome.out.strip()))] == [["a"]] * 3
    assert len({call["pid"] for call in calls()}) == 3
    assert {"--size": "8", "--cache": ""}.items() <= calls()[0]["flags"].items()


def test_no_host_name_or_local_path_is_kept(track, tmp_path):
    kernels = tmp_path / "my private kernels"
    kernels.mkdir()
    message = f"on builder-17: {kernels}/lu/a.cl:3: error at 12 GB/s, see '/opt/secret/log.txt'"
    flags = f"--kernel-dir={kernels}", "--build-options=-I/home/ada/include -DHALF=1/2"
    record(track, {"a/b/c": "wrong"}, *flags, message=message)
    (run,) = read_results(Path("results"))
    assert run.rows["a/b/c"].message == "on host: a.cl:3: error at 12 GB/s, see 'log.txt'"
    assert run.context["build_options"] == "-Iinclude -DHALF=1/2"
    assert not {"host_name", "executable"} & run.context.keys()


def test_no_local_path_is_kept_in_a_commands_options(track):
    command = {"name": "k", "options": "-I/home/ada/include -DN=2"}
    record(track, {"a": 1}, facts={"a": {"role": "kernel", "commands": [command]}})
    (run,) = read_results(Path("results"))
    assert run.rows["a"].commands[0].options == "-Iinclude -DN=2"


@pytest.mark.parametrize(
    "other",
    [
        {"device_id": "card2"},
        {"label": "a b"},
        {"kernel.a.cl": "edited"},
        {"cache": "warm"},
        {"driver": "2"},
        {"params": "a.cl:N=2"},
    ],
)
def test_only_like_runs_share_a_folder(track, other):
    context = {"commit": COMMIT, "label": "a/b"}
    first, second, third, fourth = (
        record(track, {"a": 1}, context=context | c).out for c in ({}, other, {}, other)
    )
    assert first == third != second == fourth
    assert [len(read_results(Path(folder.strip()))) for folder in (first, second)] == [2, 2]


def test_an_outside_project_is_built_and_each_uncommitted_edit_is_kept_apart(track, monkeypatch):
    project = Project("my projéct")
    commit = project.commit({"a": 1})
    monkeypatch.chdir(project.folder)
    folders = [track("record", "--runs=1").out]
    for edit in ("# one\n", "# two\n"):
        Path("wrapper").write_text(Path("wrapper").read_text() + edit)
        folders.append(track("record", "--runs=1").out)
    assert folders[:2] == [f"results/fake-gpu/{commit}\n", f"results/fake-gpu/{commit}-dirty\n"]
    assert folders[2].startswith(f"results/fake-gpu/{commit}-dirty-")

    Path("broken").touch()
    outcome = track("record")
    assert outcome.status == 2 and "main.cpp:1: error: oops" in outcome.err


def test_a_repository_that_git_refuses_is_named(track, monkeypatch):
    project = Project("project")
    project.commit({"a": 1})
    monkeypatch.chdir(project.folder)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    outcome = track("record", "--runs=1")
    assert (outcome.status, outcome.out) == (0, "results/fake-gpu/unknown\n")
    assert "dubious ownership" in outcome.err


def test_every_device_is_covered_even_after_a_broken_one(track):
    broken = {"index": "2:0", "name": "Bad", "type": "gpu", "broken": True}
    outcome = record(track, {"a": 1}, "--device=all", "--label=../é", devices=[broken, *TWO_DEVICES])
    assert outcome.out.split() == ["results/fake-gpu/unknown-e", "results/fake-cpu/unknown-e"]
    assert outcome.status == 2 and "Device 2:0 was not recorded" in outcome.err


@pytest.mark.parametrize(
    ("fault", "message", "flags"),
    [
        ("crash", "killed by SIGKILL", []),
        ("teardown", "killed by SIGKILL", []),
        ("hang", "hung: no result in 2 s", ["--stall-limit=2"]),
        ("crash", "killed by SIGKILL", ["--benchmark_enable_random_interleaving"]),
    ],
)
@pytest.mark.parametrize("plan", [{}, {"silent": True}, {"ordinary": True}], ids=str)
def test_a_fatal_benchmark_fails_alone_and_is_not_retried(track, fault, message, flags, plan):
    if fault == "teardown" and plan.get("silent"):
        fault = "crash"  # a row that is whole, from a benchmark that nothing blames, is kept
    outcome = record(track, {"a": 1, "b+": fault, "c(1)": 3, "d": 4}, *flags, runs=2, **plan)
    runs = read_results(Path("results"))
    assert [statuses(run) for run in runs] == [{"a": "ok", "b+": "failed", "c(1)": "ok", "d": "ok"}] * 2
    assert all(message in run.rows["b+"].message for run in runs)
    assert calls()[-1]["names"] == ["a", "c(1)", "d"]
    assert outcome.status == 1 and "b+ failed" in outcome.err
    families = [row["family_index"] for row in json.loads(runs[0].path.read_text())["benchmarks"]]
    assert families == sorted(set(families))


def test_a_row_that_the_configuration_ignores_is_kept_and_does_not_fail(track):
    Path("clbench-track.toml").write_text('ignore = ["^flaky"]')
    outcome = record(track, {"flaky": "wrong", "b": 1})
    assert outcome.status == 0 and "flaky failed, which the configuration ignores" in outcome.err
    assert statuses(*read_results(Path("results"))) == {"flaky": "failed", "b": "ok"}
    assert record(track, {"flaky": "wrong", "b": "wrong"}).status == 1


def test_a_fault_that_the_harness_reports_keeps_its_message(track):
    record(track, {"a": "fault", "b": 1}, message="the device was lost")
    (run,) = read_results(Path("results"))
    assert (run.rows["a"].message, run.rows["b"].status) == ("the device was lost", "ok")


def test_a_ceiling_that_crashes_fails_alone(track):
    outcome = record(track, {"a": 1, "b": 1}, ceiling_crashes=True)
    (run,) = read_results(Path("results"))
    assert (outcome.status, statuses(run)) == (1, {"Peak/copy": "failed", "a": "ok", "b": "ok"})


@pytest.mark.parametrize(
    ("plan", "flag", "message"),
    [
        ({"protocol": 2}, "--size=1", "needs a newer clbench-track"),
        ({"ordinary": True}, "--device=all", "is not built on the harness"),
    ],
)
def test_a_program_of_another_age_is_named(track, plan, flag, message):
    outcome = record(track, {"a": 1}, flag, **plan)
    assert outcome.status == 2 and message in outcome.err


def test_a_crash_after_a_wrong_result_blames_the_right_benchmark(track):
    record(track, {"a": "wrong", "b": "crash", "c": 1})
    (run,) = read_results(Path("results"))
    assert statuses(run) == {"a": "failed", "b": "failed", "c": "ok"}
    assert [call["names"] for call in calls()] == [["a", "b", "c"], ["c"]]


def test_a_crash_after_the_last_benchmark_is_only_a_warning(track):
    outcome = record(track, {"a": 1}, dies_at_exit=True)
    assert outcome.status == 0 and "killed by SIGKILL after its last benchmark" in outcome.err


def test_a_run_in_which_nothing_finished_is_filed_under_its_device(track):
    outcome = record(track, {"a": "crash"}, "--device=cpu", devices=TWO_DEVICES)
    assert (outcome.status, outcome.out) == (1, "results/fake-cpu/unknown\n")


def test_a_long_remainder_is_run_in_batches(track):
    names = [f"{'x' * 200}{index}" for index in range(200)]
    record(track, {"first": "crash"} | dict.fromkeys(names, 1), ordinary=True)
    assert [name for call in calls()[2:] for name in call["names"]] == names
    assert max(len(call["flags"].get("--benchmark_filter", "")) for call in calls()) < 17_000


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--device=cpu", "no device matches cpu"),
        ("--filter=zzz", "the filter matches nothing"),
        ("--bogus", "unknown flag --bogus"),
        ("stray", "unexpected 'stray'"),
        ("--runs=0", "a whole number above zero"),
        ("--timeout=soon", "expected a time"),
        ("--benchmark_out=x.json", "cannot pass on --benchmark_out"),
        ("--executable=absent", "absent is not an executable file"),
        ("--output=bénch mark/x", "cannot write to bénch mark/x"),
    ],
)
def test_bad_usage_is_found_before_anything_runs(track, flag, message):
    outcome = record(track, {"a": 1}, flag)
    assert (outcome.status, calls()) == (2, []) and message in outcome.err


def start(executable):
    command = [*TRACK, "record", f"--executable={executable}", "--runs=2"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_second_record_waits_for_the_first(track):
    executable = fake("bench", {"a": "wait"})
    with start(executable) as first:
        try:
            wait_until(calls)
            second = start(executable)
            assert second.stderr.readline().startswith("Waiting for another record or ab")
            assert len(calls()) == 1
        finally:
            Path("calls.log.go").touch()
        assert first.communicate()[0] == second.communicate()[0]
    assert (first.returncode, second.returncode, len(read_results(Path("results")))) == (0, 0, 4)


def test_cancelling_stops_the_benchmark_and_keeps_finished_runs(track):
    with start(fake("bench", {"a": [1, "hang"]})) as process:
        try:
            wait_until(lambda: len(calls()) == 2)
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.communicate()[1].endswith("interrupted\n")
    assert (process.returncode, len(read_results(Path("results")))) == (130, 1)
    with pytest.raises(ProcessLookupError):
        os.kill(calls()[1]["pid"], 0)

"""The protocol by which the tools drive a program."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

import pytest
import support

TWICE, LAST = "Twice" + support.SUFFIX, "Last" + support.SUFFIX


class Worker:
    def __init__(self, connection, process):
        self._connection, self._lines, self._process = connection, connection.makefile(), process
        self.hello, self.ready = self.receive(), self.receive()

    def send(self, **message):
        self._connection.sendall(json.dumps(message).encode() + b"\n")

    def receive(self):
        line = self._lines.readline()
        return support.strict_json(line) if line else None

    def ask(self, verb, *cases, answer=None, **more):
        """Every event before `done`. `answer` is given those so far, and replies to a turn."""
        self.send(do=verb, cases=cases, **{"turns": answer is not None} | more)
        events = []
        while (event := self.receive()) and event["event"] != "done":
            events.append(event)
            if event["event"] == "turn":
                self.send(do=answer(events))
        return events

    def rows(self, *request, **more):
        return [event["row"] for event in self.ask(*request, **more) if event["event"] == "row"]

    def end(self):
        """Its exit status, and what it wrote to stderr."""
        self._lines.close()
        self._connection.close()
        stderr = self._process.communicate()[1]
        return self._process.returncode, stderr


@pytest.fixture
def start(probes):
    @contextmanager
    def started(name_filter, *flags, program="probes", **changes):
        ours, theirs = socket.socketpair()
        ours.settimeout(support.PATIENCE_SECONDS)
        changes["CLBENCH_WORKER"] = f"{theirs.fileno()}:{os.fstat(theirs.fileno()).st_ino}"
        command = [probes.program.parent / program, f"--benchmark_filter={name_filter}", "--device=cpu"]
        with subprocess.Popen(
            [*command, "--benchmark_list_tests", *support.QUICK, *flags],
            env=support.environment(changes),
            pass_fds=[theirs.fileno()],
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            theirs.close()
            try:
                yield Worker(ours, process)
            finally:
                process.kill()

    return started


def outline(events):
    names = (event.get("case") or event.get("row", {}).get("name", "") for event in events)
    return [
        f"{e['event']} {name.replace(support.SUFFIX, '')}".strip()
        for e, name in zip(events, names, strict=True)
    ]


def test_it_opens_with_its_devices_context_and_cases(start):
    with start("Twice|Last") as worker:
        assert worker.hello["protocol"] == 1
        assert worker.ready["context"]["device_id"] in [each["device_id"] for each in worker.hello["devices"]]
        assert worker.ready["cases"] == [TWICE, LAST] and worker.ready["memory"] > 0
        assert worker.end() == (0, "")


def test_a_variable_that_names_no_socket_is_ignored(probes):
    for value in ("0:1", "99:1", "nonsense"):
        assert (
            probes.run("Last", "--benchmark_list_tests", env={"CLBENCH_WORKER": value}).stdout == LAST + "\n"
        )


def test_a_description_has_the_work_the_tunables_and_the_checks(start, probes):
    with start("Twice|Copy") as worker:
        events = worker.ask("describe", *reversed(worker.ready["cases"]))
        assert outline(events) == [
            "start Copy/n:1000",
            "row Copy/n:1000",
            "start Twice",
            "row Twice",
            "context",
        ]
        copy, twice = events[1]["row"], events[3]["row"]
        assert events[-1]["context"].keys() - worker.ready["context"].keys() == {"host_id"}
        assert events[-1]["context"]["run_id"] == worker.ready["context"]["run_id"]
        assert twice["sources"].keys() == {"probe/twice.cl"} and twice["tunables"][0]["value"] == 4
        assert [row["name"] for row in worker.rows("check", *copy["checks"])] == copy["checks"] != []
        assert worker.rows("describe", TWICE, tunables=False) == probes.describe("Twice").rows


def test_a_case_is_timed_many_times_with_the_values_of_each_request(start):
    with start("Twice|Last", "--benchmark_repetitions=2") as worker:
        for tile in (2, 8):
            rows = worker.rows("time", TWICE, values={"probe/twice.cl": {"TILE_X": tile}})
            assert [row.get("aggregate_name") for row in rows] == [
                None,
                None,
                "mean",
                "median",
                "stddev",
                "cv",
            ]
            assert (rows[0]["label"], rows[0]["verified"]) == (f"tile {tile}", True)
        (refused,) = worker.rows("build", TWICE, values={"probe/twice.cl": {"TILE_X": 0}})
        assert "TILE_X must be at least 1" in refused["skip_message"]
        assert worker.rows("time", TWICE)[0]["label"] == "tile 4"
        assert worker.end()[0] == 0


def test_a_ceiling_is_announced_and_measured_once(start):
    with start("Claim/half") as worker:
        first, second = (worker.ask("time", *worker.ready["cases"]) for _ in range(2))
        assert outline(first) == ["start Claim/ceiling", "context", "start Claim/half", "row Claim/half"]
        assert outline(second) == outline(first)[1:]
        assert any(key.startswith("ceiling.") for key in first[1]["context"])
        assert second[-1]["row"]["peak_percent"] > 0


def test_ordinary_benchmarks_and_fixtures_can_be_timed_again(start):
    with start("Threaded|sizes/10", program="macros") as worker:
        names = worker.ready["cases"]
        for _ in range(2):
            events = worker.ask("time", *names)
            assert [event["row"]["name"] for event in events if "row" in event] == names
            assert [event for event in events if event["event"] == "start"][-1] == {"event": "start"}
        assert worker.rows("describe", names[1]) == [{"name": names[1]}]


def test_in_turns_the_other_program_decides_the_number_of_runs(start):
    with start("Twice") as worker:
        events = worker.ask("time", TWICE, answer=lambda so_far: "stop" if len(so_far) == 15 else "run")
        assert outline(events) == ["context", "turn Twice", "start Twice", *["turn"] * 12, "row Twice"]
        assert [event["wanted"] for event in events[3:15]] == [True, True, *[False] * 10]
        row = events[-1]["row"]  # it was right in each new place too
        assert (row["iterations"], row["verified"]) == (11, True)


def test_in_company_a_case_is_set_up_beside_others_and_timed_alone(start):
    with start("Twice") as worker:
        events = worker.ask("time", TWICE, answer=lambda _: "run", turns=False, company=True)
        steps = [event.get("alone", event["event"]) for event in events]
        assert steps == ["context", False, "start", True, "row"]


def test_a_case_that_crashes_gets_its_failed_row(start):
    with start("Fault/crash|Last") as worker:
        (row,) = worker.rows("time", *worker.ready["cases"])
        assert row["name"].startswith("Fault/crash") and "crashed" in row["error_message"]
        assert worker.end()[0] == 1


def test_a_socket_that_closes_during_a_request_is_an_error(start):
    with start("Last") as worker:
        worker.send(do="time", cases=[LAST], turns=True)
        assert [worker.receive()["event"] for _ in range(2)] == ["context", "turn"]
        status, stderr = worker.end()
        assert status == 2 and "closed the socket" in stderr


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"do": "fly", "cases": [LAST]}, "the verbs are"),
        ({"do": "time", "cases": ["Absent"]}, "no case named Absent"),
        ({"do": "time"}, "'cases' not found"),
        ({"do": "time", "cases": [LAST], "values": {"k.cl": {"X": 0.5}}}, "must be a whole number"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(start, request_, cause):
    with start("Last") as worker:
        worker.send(**request_)
        assert worker.receive() is None
        status, stderr = worker.end()
        assert status == 2 and cause in stderr


def test_helpers_build_ahead_for_a_request_of_several_cases(start, probes, tmp_path):
    def builds(*cases):
        log = tmp_path / f"{len(cases)}.log"
        with start("Twice|Last", LD_PRELOAD=probes.shim, SHIM_LOG=log, CLBENCH_HELPERS=2) as worker:
            worker.rows("describe", *cases, tunables=False)
        return log.read_text().count("compile probe/twice.cl")

    assert (builds(TWICE), builds(TWICE, LAST)) == (1, 2)


def test_helpers_build_ahead_for_checks_that_were_not_selected(start, clbench, probes, tmp_path):
    listed = support.run(clbench, "--check", "--benchmark_list_tests", "--benchmark_filter=Transpose/naive")
    log = tmp_path / "log"
    with start(
        "Peak/copy", program=clbench, LD_PRELOAD=probes.shim, SHIM_LOG=log, CLBENCH_HELPERS=1
    ) as worker:
        worker.rows("check", *listed.stdout.split()[:2])
    assert log.read_text().count("compile transpose/naive.cl") == 2

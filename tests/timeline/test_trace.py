"""Reading a trace, and what is concluded from it."""

import json
import subprocess
from pathlib import Path

import pytest
from made_up_traces import Schedule, pipeline, write_trace

from clbench_track.analysis.timeline import critical_path, occupancy
from clbench_track.cli import main
from clbench_track.results.read.trace import read_trace


def read(tmp_path, schedule):
    (run,) = read_trace(write_trace(tmp_path / "trace.json", schedule))
    return run


@pytest.mark.parametrize(
    ("variant", "path"),
    [
        # Nothing but the driver keeps the other commands of an out-of-order queue ahead of these.
        ("out_of_order", ["upload C", "add B+C", "download B+C"]),
        ("queues", ["upload A", "upload B", "add A+B", "download A+B", "download B+C"]),
    ],
)
def test_the_critical_path_follows_wait_lists_and_in_order_queues(tmp_path, variant, path):
    commands = read(tmp_path, pipeline(variant)).commands
    assert [commands[index].name for index in critical_path(commands)] == path


def test_overlap_is_counted_once_and_lanes_stay_with_their_queue(tmp_path):
    schedule = Schedule("Overlap", in_order=False)
    schedule.add("a", "main", 100)
    schedule.add("b", "side", 30)
    schedule.add("c", "main", 60, lane="main (2)")
    schedule.add("d", "main", 5)
    run = read(tmp_path, schedule)
    assert run.lanes == ("main", "main (2)", "side")
    assert (run.duration, *occupancy(run.commands)) == (2105, 105, 60)


def test_it_reads_what_clbench_writes(clbench, tmp_path):
    flags = ["--benchmark_filter=Transpose/naive/float", "--size=64", "--iterations=1"]
    subprocess.run([clbench, *flags, f"--trace={tmp_path / 'trace.json'}"], check=True, capture_output=True)
    (run,) = read_trace(tmp_path / "trace.json")
    assert run.name.startswith("Transpose/naive/float/rows:64/cols:64")
    assert run.duration > 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"end_ns": 0}, "ends before it starts"),
        ({"start_ns": 1.5}, "no 64-bit integer start_ns"),
        ({"waits": [6]}, "waits for 6, which is not before it"),
        ({"waits": "all"}, "not a list of ids"),
        ({"id": 0}, "two commands have the id 0"),
    ],
)
def test_a_damaged_command_is_named(tmp_path, capsys, change, message):
    schedule = pipeline("queues")
    schedule.commands[-1][2].update(change)
    assert (
        main(["timeline", str(write_trace(tmp_path / "t.json", schedule)), "-o", str(tmp_path / "t.html")])
        == 2
    )
    assert message in capsys.readouterr().err
    assert not (tmp_path / "t.html").exists()


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ('{"traceEvents": [\n{', [], "line 2: not valid JSON"),
        (json.dumps({"benchmarks": []}), [], "not a trace"),
        (json.dumps({"traceEvents": [1, None]}), [], "holds no commands"),
        (json.dumps({"traceEvents": [{"ph": "X", "name": "paint"}]}), [], "written by clbench --trace?"),
        (
            json.dumps({"traceEvents": [], "otherData": {"clbench_format": "2"}}),
            [],
            "clbench_format 1, not '2'",
        ),
        (None, ["--filter=LU"], "the first is Pipeline/queues"),
        (None, ["-o", "t.json"], "is one of the inputs"),
    ],
)
def test_bad_input_names_the_cause(tmp_path, monkeypatch, capsys, text, flags, message):
    monkeypatch.chdir(tmp_path)
    trace = write_trace(Path("t.json"), pipeline("queues"))
    if text:
        trace.write_text(text)
    assert main(["timeline", "t.json", *flags]) == 2
    assert message in capsys.readouterr().err

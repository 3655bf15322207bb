"""A row accounts for all that its fixture enqueues, in every run."""

import json

import pytest


def counts(row):
    return {command["name"]: command["count"] for command in row["commands"]}


def test_plain_opencl_calls_are_commands_of_the_run(probes):
    result = probes.measure("Plain")
    copy = {"copy": 1, "clEnqueueCopyBuffer": 1}
    for where in ("before", "after", "thread", "aside"):
        assert counts(result.row(where)) == copy
    assert counts(result.row("inside")) == copy | {"two": 1}
    assert counts(result.row("mapped")) == {"copy": 1, "clEnqueueMapBuffer": 1, "clEnqueueUnmapMemObject": 1}
    assert (result.row("unprofiled")["clock"], result.row("unprofiled")["timing_warning"]) == ("host", True)
    assert not any("work_id" in row for row in (*result.rows, *probes.describe("Plain").rows))


def test_the_time_spans_plain_calls(probes, tmp_path):
    rows = probes.measure("Plain/(before|after)", "--iterations=1", f"--trace={tmp_path / 'trace.json'}").rows
    for row in rows:
        assert row["real_time"] >= sum(command["time_ns"] for command in row["commands"])
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [event["name"] for event in events if event["ph"] == "X"].count("clEnqueueCopyBuffer") == 2


def test_runs_that_differ_are_averaged_and_have_no_work_id(probes):
    durations = ",".join(["1000", "1000", "3000000000"] + ["1000"] * 9)  # one launch of the longer run
    row = probes.measure("Uneven/often", "--iterations=9", SHIM_DURATIONS=durations).row()
    assert (row["real_time"], row["quantiles_ns"][2]) == (pytest.approx(1e9, 0.01), 1000)
    assert counts(row) == {"copy": 4} and "an average" in row["remark"] and "work_id" not in row
    assert "work_id" not in probes.describe("Uneven/seldom").row()


def test_a_row_says_which_outputs_it_wrote_and_what_they_came_to(probes):
    result = probes.measure("Copy|Twice|Plain/mapped|Unchecked")
    assert result.row("Plain")["written"] == {"out": True, "spare": False}
    assert result.row("Twice")["written"] == {"data": True}
    assert (
        result.row("Copy")["result_id"]
        == result.row("Plain")["result_id"]
        != result.row("Twice")["result_id"]
    )
    assert "result_id" not in result.row("Unchecked") and result.row("Unchecked")["timing_warning"] is False

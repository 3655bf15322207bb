"""--trace: what a viewer needs in order to draw every command and every arrow."""

import itertools
import sys
from collections import defaultdict

import pytest
import support
import traces

SHUFFLE = "Shuffle/shuffle/float/in:4/out:4"
SELECTION = f"Pipeline/.*/pageable|Transpose/(naive|clblast)/float|{SHUFFLE}/"
AN_HOUR_NS = 3600 * 10**9


def trace(clbench, folder, name_filter, *flags, **options):
    file = folder / "trace.json"
    result = support.measure(clbench, name_filter, "--size=500", f"--trace={file}", *flags, **options)
    return result, file


@pytest.fixture(scope="module")
def several(clbench, tmp_path_factory):
    """The result and the trace file of a run of three families."""
    return trace(clbench, tmp_path_factory.mktemp("trace"), SELECTION, "--benchmark_repetitions=2")


@pytest.fixture(scope="module")
def traced(several):
    return traces.read(several[1])


@pytest.fixture
def crowded(clbench, probes, tmp_path):
    """An out-of-order queue whose two kernels must overlap: the driver says that each took an hour."""
    slow = {"LD_PRELOAD": probes.shim, "SHIM_DURATIONS": AN_HOUR_NS}
    _, file = trace(clbench, tmp_path, "Pipeline/out_of_order/pageable", env=slow)
    (run,) = traces.read(file).values()
    return run


def test_each_traced_run_carries_its_rows_median(several):
    result, file = several
    events = support.strict_json(file.read_text())["traceEvents"]
    medians = {e["args"]["name"]: e["args"]["median_ns"] for e in events if e["name"] == "process_name"}
    first = {row["name"]: row["real_time"] for row in result.rows[::-1] if row["run_type"] == "iteration"}
    assert medians == {name.removesuffix(support.SUFFIX): time for name, time in first.items()}


def assert_no_slice_hides_another(run):
    by_track = defaultdict(list)
    for command in run.commands:
        by_track[command["tid"]].append((command["start_ns"], command["end_ns"]))
    assert set(by_track) == set(run.tracks)
    for spans in by_track.values():
        for (_, end), (start, _) in itertools.pairwise(sorted(spans)):
            assert end <= start


def arrows(run):
    """Each arrow's source and target, found as a viewer finds them: by the slice that each end lies in."""
    ends = defaultdict(dict)
    for flow in run.flows:
        under = [c for c in run.commands if c["tid"] == flow["tid"] and 0 <= flow["ts"] - c["ts"] <= c["dur"]]
        assert len(under) == 1
        assert flow["ph"] not in ends[flow["id"]]
        # Without "bp", a viewer binds the head to the next slice instead.
        assert flow["ph"] == "s" or flow["bp"] == "e"
        ends[flow["id"]][flow["ph"]] = under[0]["id"]
    return sorted((pair["s"], pair["f"]) for pair in ends.values())


def waits(run):
    return sorted((source, command["id"]) for command in run.commands for source in command["waits"])


def test_each_benchmark_is_traced_once_whatever_the_repetitions(several, traced):
    result, file = several
    assert set(traced) == {row["run_name"].removesuffix(support.SUFFIX) for row in result.rows}
    assert {name.split("/")[0] for name in traced} == {"Pipeline", "Shuffle", "Transpose"}
    about = support.strict_json(file.read_text())["otherData"]
    assert about == {"clbench_format": "1", "device": result.context["device"]}


def test_the_traced_run_is_not_one_of_the_timed_runs(clbench, probes, tmp_path):
    def launches(*flags):
        log = tmp_path / f"{len(flags)}.log"
        shim = {"LD_PRELOAD": probes.shim, "SHIM_LOG": log}
        # With no budget to speak of, the warm-up is always one run.
        row = support.measure(clbench, f"{SHUFFLE}/", "--budget=1e-9", *flags, env=shim).row()
        return row["iterations"], log.read_text().splitlines().count("launch chain_4")

    timed, launched = launches()
    assert launches(f"--trace={tmp_path / 'trace.json'}") == (timed, launched + 1)


def test_only_a_fixtures_own_commands_appear_and_by_name(traced):
    def names(benchmark):
        return [command["name"] for command in traced[benchmark].commands]

    assert names("Transpose/naive/float/rows:500/cols:500") == ["transpose"]
    assert names("Transpose/clblast/float/rows:500/cols:500") == ["Omatcopy"]
    assert names(SHUFFLE) == ["chain_4"]


def test_a_slice_carries_its_four_times_in_order(traced):
    for run in traced.values():
        assert [command["id"] for command in run.commands] == list(range(len(run.commands)))
        assert min(command["queued_ns"] for command in run.commands) == 0
        for command in run.commands:
            assert command["queued_ns"] <= command["submitted_ns"] <= command["start_ns"] <= command["end_ns"]
            assert command["ts"] * 1000 == pytest.approx(command["start_ns"])
            assert command["dur"] * 1000 == pytest.approx(command["end_ns"] - command["start_ns"])


def test_each_queue_has_a_track(traced):
    run = traced["Pipeline/queues/pageable/n:500"]
    assert sorted(run.tracks.values()) == ["compute", "download", "upload"]
    assert all(run.tracks[command["tid"]] == command["queue"] for command in run.commands)


def test_benchmarks_share_no_track_and_no_arrow(traced):
    tracks = [tid for run in traced.values() for tid in run.tracks]
    tails = [flow["id"] for run in traced.values() for flow in run.flows if flow["ph"] == "s"]
    assert len(set(tracks)) == len(tracks)
    assert len(set(tails)) == len(tails) > 0


def test_arrows_are_the_wait_lists_and_point_forward(traced):
    assert len(waits(traced["Pipeline/queues/pageable/n:500"])) == 6
    for run in traced.values():
        assert_no_slice_hides_another(run)
        assert arrows(run) == waits(run)
        assert all(run.commands[a]["end_ns"] <= run.commands[b]["start_ns"] for a, b in waits(run))


def test_commands_that_overlap_on_one_queue_all_stay_visible(crowded):
    assert len(crowded.commands) == 7
    first, second = (command for command in crowded.commands if command["name"] in ("A+B", "B+C"))
    assert max(first["start_ns"], second["start_ns"]) < min(first["end_ns"], second["end_ns"])
    assert_no_slice_hides_another(crowded)
    extra = [f"out-of-order ({lane})" for lane in range(2, len(crowded.tracks) + 1)]
    assert list(crowded.tracks.values()) == ["out-of-order", *extra]


def test_arrows_follow_commands_onto_their_extra_tracks(crowded):
    assert len(crowded.tracks) > 1
    assert arrows(crowded) == waits(crowded)


def test_a_failed_benchmark_is_left_out(clbench, tmp_path):
    wrong = support.mutate(tmp_path / "kernels", "pipeline/add.cl", "x[i] + y[i]", "x[i]")
    _, file = trace(clbench, tmp_path, f"Pipeline/serial/pageable|{SHUFFLE}/", wrong, status=1)
    assert list(traces.read(file)) == [SHUFFLE]


def test_a_file_that_cannot_be_written_is_refused_before_any_run(clbench, tmp_path):
    file = tmp_path / "missing" / "trace.json"
    done = support.run(clbench, "--benchmark_filter=Pipeline", f"--trace={file}", status=2)
    assert str(file) in done.stderr
    assert done.stdout == ""


def test_the_timeline_tool_draws_a_real_trace(several, traced, tmp_path):
    page = tmp_path / "timeline.html"
    support.run(sys.executable, support.ROOT / "tools" / "track", "timeline", several[1], "-o", page)
    text = page.read_text(encoding="utf-8").replace("\\/", "/")
    assert all(name in text for name in traced)

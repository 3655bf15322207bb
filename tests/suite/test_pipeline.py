"""The Pipeline family: its results, its counters, and the graph of commands that a trace shows."""

import re

import pytest
import support
import traces

KERNEL = "pipeline/add.cl"
N = 100_003
VARIANTS = ("serial", "out_of_order", "queues", "chunked")
NEEDS = {
    "upload A": set(),
    "upload B": set(),
    "upload C": set(),
    "A+B": {"upload A", "upload B"},
    "B+C": {"upload B", "upload C"},
    "download A+B": {"A+B"},
    "download B+C": {"B+C"},
}


@pytest.fixture(scope="module")
def measured(clbench, tmp_path_factory):
    """The result and the trace of all eight rows."""
    file = tmp_path_factory.mktemp("pipeline") / "trace.json"
    return support.measure(clbench, "Pipeline", f"--size={N}", f"--trace={file}"), traces.read(file)


def commands_of(measured, variant):
    return measured[1][f"Pipeline/{variant}/pinned/n:{N}"].commands


def test_the_default_is_every_variant_and_memory_at_ten_million(clbench):
    assert set(support.list_names(clbench, "--benchmark_filter=Pipeline")) == {
        f"Pipeline/{variant}/{memory}/n:10000000" for variant in VARIANTS for memory in ("pinned", "pageable")
    }


def test_awkward_lengths_are_right(clbench):
    done = support.check(clbench, "Pipeline")
    assert (done.passed, done.failed, done.skipped) == (32, 0, 0)


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_command_waits_for_just_what_it_needs(measured, variant):
    commands = commands_of(measured, variant)
    chunks = int(measured[0].row(f"{variant}/pinned").get("label", "1").split()[0])
    assert (chunks > 1) == (variant == "chunked")
    suffixes = [f" #{number + 1}" for number in range(chunks)] if chunks > 1 else [""]
    assert len(commands) == 7 * chunks
    assert {c["name"]: {commands[wait]["name"] for wait in c["waits"]} for c in commands} == {
        name + suffix: {need + suffix for need in needs}
        for name, needs in NEEDS.items()
        for suffix in suffixes
    }


@pytest.mark.parametrize(("variant", "in_order"), [("serial", True), ("out_of_order", False)])
def test_one_queue_carries_everything(measured, variant, in_order):
    commands = commands_of(measured, variant)
    assert len({command["queue"] for command in commands}) == 1
    assert {command["in_order"] for command in commands} == {in_order}


@pytest.mark.parametrize("variant", ["queues", "chunked"])
def test_each_stage_has_its_queue(measured, variant):
    for command in commands_of(measured, variant):
        stage = command["name"].split()[0]
        assert command["queue"] == (stage if stage in ("upload", "download") else "compute")


def test_five_arrays_count_as_moved_and_three_against_the_ceiling(measured):
    result = measured[0]
    assert len(result.rows) == 8
    for name, row in zip(result.names, result.rows, strict=True):
        assert row["GB/s"] * row["real_time"] == pytest.approx(5 * 4 * N)
        ceiling = float(result.context[f"ceiling.upload_{name.split('/')[2]}"].split()[0])
        uploads_alone_ns = 3 * 4 * N / ceiling
        assert row["peak_percent"] == pytest.approx(100 * uploads_alone_ns / row["real_time"], rel=0.002)


def test_overlap_and_idle_are_shares_of_one_run(measured):
    for row in measured[0].rows:
        assert min(row["overlap_percent"], row["idle_percent"]) >= 0
        assert row["overlap_percent"] + row["idle_percent"] < 100
    assert measured[0].row("serial/pinned")["overlap_percent"] == 0


def test_kernels_that_outlast_everything_overlap_throughout(clbench, probes):
    an_hour_each = {"LD_PRELOAD": probes.shim, "SHIM_DURATIONS": 3600 * 10**9}
    result = support.measure(clbench, "Pipeline/queues/pageable", "--size=65", env=an_hour_each)
    assert result.row()["overlap_percent"] == pytest.approx(100, abs=1)
    assert result.row()["idle_percent"] == pytest.approx(0, abs=1)


@pytest.mark.parametrize(
    ("chunks", "percent", "used"),
    [(1, 50, 1), (16, 100, 16), (3, 200, 3), (1000, 100, 65), (1000, 1000, 65)],
    ids=["one", "equal", "growing", "more than fit", "a ratio that overflows"],
)
def test_build_options_lay_out_the_chunks(clbench, chunks, percent, used):
    options = f"--build-options=-DHOST_CHUNKS={chunks} -DHOST_CHUNK_PERCENT={percent}"
    row = support.measure(clbench, "Pipeline/chunked/pageable", "--size=4099", options).row()
    assert int(row["label"].split()[0]) == used


def test_every_variant_notices_a_missing_last_element(clbench, tmp_path):
    short = support.mutate(tmp_path, KERNEL, "i < count", "i + 1 < count")
    done = support.check(clbench, "Pipeline", "--size=1000", short, status=1)
    assert (done.passed, done.failed) == (0, 8)
    assert "A+B[999]" in done.stdout


def test_the_second_sum_is_verified_too(clbench, tmp_path):
    # With one element, a wrong A+B gives its true value away, and a kernel can then get that one alone right.
    zero = support.mutate(tmp_path / "zero", KERNEL, "x[i] + y[i]", "0")
    report = support.check(clbench, "Pipeline/serial/pinned", "--size=1", zero, status=1).stdout
    first_sum = re.search(r"A\+B\[0\] is 0, expected (\S+)", report)[1]
    constant = support.mutate(tmp_path / "constant", KERNEL, "x[i] + y[i]", f"{first_sum}f")
    done = support.check(clbench, "Pipeline", "--size=1", constant, status=1)
    assert done.stdout.count("B+C[0] is") == done.failed == 8


def test_out_of_order_is_skipped_where_the_device_lacks_it(clbench, probes):
    done = support.check(
        clbench, "Pipeline", "--size=65", env={"LD_PRELOAD": probes.shim, "SHIM_IN_ORDER": 1}
    )
    assert (done.passed, done.failed, done.skipped) == (6, 0, 2)
    assert "no out-of-order queues" in done.stdout


def test_a_length_that_does_not_fit_is_skipped(clbench):
    done = support.check(clbench, "Pipeline", f"--size={2**40}", status=2)
    assert (done.passed, done.failed, done.skipped) == (0, 0, 8)
    assert "not enough memory" in done.stdout


def test_a_small_simulated_device_finds_no_fault(clbench, tmp_path):
    log = tmp_path / "oclgrind.log"
    limits = ["--max-wgsize", "64", "--local-mem-size", "16384"]
    simulator = ["oclgrind", *limits, "--data-races", "--uninitialized", "--check-api", "--log", log]
    assert support.check(clbench, "Pipeline", "--size=333", under=simulator).passed == 8
    assert log.read_text() == ""

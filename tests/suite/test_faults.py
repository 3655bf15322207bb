"""Each fault gets one clear message and its exit status, and leaves earlier results intact."""

import os
import select
import signal
import time

import pytest
import support

EARLIER = "an earlier result"


@pytest.fixture
def out(tmp_path):
    path = tmp_path / "results" / "out.json"
    path.parent.mkdir()
    path.write_text(EARLIER)
    yield path
    assert list(path.parent.iterdir()) == [path], "a draft was left behind"


def saved(path):
    return support.Result.parse(path.read_text())


def assert_one_message(stderr, *parts):
    assert stderr.startswith("probes: ") and stderr.count("probes: ") == 1, stderr
    assert all(part in stderr for part in parts), stderr


def wait_for_row(process, name):
    assert any(line.startswith(name) for line in iter(process.stdout.readline, ""))


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--benchmark_filter=Cpoy", "no benchmark matches 'Cpoy'"),
        ("--benchmark_filter=(", "not a regular expression"),
        ("--benchmark_fliter=Copy", "--benchmark_fliter"),
        ("--sise=4", "--sise"),
        ("stray", "stray"),
        ("--size=0", "--size: '0'"),
        ("--size=-4", "--size: '-4'"),
        ("--size=", "--size: ''"),
        ("--size=3x4", "that fit --size"),
        ("--iterations=0", "--iterations: '0'"),
        ("--benchmark_repetitions=many", "--benchmark_repetitions: 'many'"),
        ("--benchmark_min_time=soon", "--benchmark_min_time: 'soon'"),
        ("--benchmark_format=xml", "console|json|csv"),
        ("--cache=tepid", "cold|warm"),
        ("--flush-size=9999G", "--flush-size"),
        ("--device=abacus", "no device matches 'abacus'"),
        ("--device=7:7", "no device matches '7:7'"),
        ("--kernel-dir=absent", "--kernel-dir: cannot read absent"),
        ("--kernel-dir=.", "replaces a kernel"),
        ("--build-options=-no-such-option", "--build-options: the compiler rejects"),
        ("--build-options-file=absent", "cannot read absent"),
        ("--load-binaries=absent", "--load-binaries: absent"),
        ("--dump-binaries=out.json/below", "--dump-binaries: cannot create"),
        ("--trace=./out.json", "the same file"),
        ("--check", "--check times nothing"),
        ("--describe", "--describe writes only to stdout"),
        ("--benchmark_context=who", "'who' is not KEY=VALUE"),
        ("--benchmark_perf_counters=CYCLES", "--benchmark_perf_counters is not supported"),
        ("--param=TILE_X=4", "is not FILE:NAME=VALUE"),
        ("--param=probe/twice.cl:TILE_X=wide", "'wide' is not a whole number"),
        ("--param=probe/twice.cl:TILE_x=4", "no tunable TILE_x. It declares TILE_X"),
        ("--param=twice.cl:TILE_X=4", "no kernel file twice.cl. Those with tunables are"),
        ("--probe-flavour=sour", "sour is not on offer"),
    ],
)
def test_bad_usage_leaves_the_result_file_alone(probes, out, flag, cause):
    done = probes.run("Copy", f"--benchmark_out={out}", flag, status=2, cwd=out.parent)
    assert_one_message(done.stderr, cause)
    assert done.stdout == ""
    assert out.read_text() == EARLIER


@pytest.mark.parametrize("size", [10**12, 2**60])
def test_a_size_far_beyond_memory_is_skipped_before_any_allocation(probes, size):
    flags = (f"--size={size}", "--cache=warm")
    assert "not enough memory" in probes.measure("Copy", *flags, status=2).row()["skip_message"]
    calls = probes.calls("Copy", *flags, status=2)
    buffers = [int(call.split()[1]) for call in calls if call.startswith("buffer")]
    assert max(buffers) < 1024


def test_memory_that_others_hold_skips_the_case(probes):
    result = probes.measure("Copy", "--size=10000000,10", SHIM_FREE_BYTES=20_000_000)
    assert "CL_MEM_OBJECT_ALLOCATION_FAILURE" in result.rows[0]["skip_message"]
    assert result.rows[1]["GB/s"] > 0


@pytest.mark.parametrize(
    ("path", "cause"), [("absent/out.json", "No such file"), (".", "Is a directory"), ("/proc/out.json", "")]
)
@pytest.mark.parametrize("flag", ["--benchmark_out", "--trace"])
def test_an_unwritable_path_is_found_before_anything_runs(probes, tmp_path, flag, path, cause):
    done = probes.run("Copy", f"{flag}={path}", status=2, cwd=tmp_path)
    assert_one_message(done.stderr, f"cannot write {path}: {cause}")
    assert done.stdout == ""


def test_a_disk_that_fills_keeps_the_rows_so_far(probes, out):
    flags = ("--size=1,2,3,4,5,6,7,8", f"--benchmark_out={out}", "--benchmark_format=json", *support.QUICK)
    probes.run("Copy", *flags)
    done = probes.run("Copy", *flags, status=2, SHIM_DISK_BYTES=out.stat().st_size - 1000)
    assert_one_message(done.stderr, str(out), "No space left on device")
    shown = support.Result.parse(done.stdout).names
    assert len(shown) > 1
    assert saved(out).names == shown[:-1]


def test_a_full_stdout_keeps_the_file(probes, out):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = probes.run(
            "Copy", f"--benchmark_out={out}", "--benchmark_format=csv", "--cache=warm", status=2, stdout=full
        )
    assert_one_message(done.stderr, "standard output: No space left on device")
    assert saved(out).names == ["Copy/n:1000"]


def test_a_closed_pipe_stops_the_run_and_keeps_every_finished_row(probes, out, tmp_path):
    trace = tmp_path / "trace.json"
    with probes.start("Copy|Gate|Last", f"--benchmark_out={out}", f"--trace={trace}") as process:
        wait_for_row(process, "Copy")
        process.stdout.close()
        process.stdin.close()
        assert_one_message(process.stderr.read(), "Broken pipe")
    assert process.returncode == 2
    assert saved(out).names == ["Copy/n:1000", "Gate"]
    assert support.strict_json(trace.read_text())["traceEvents"]


def test_a_pipe_closed_from_the_start_leaves_the_file_alone(probes, out):
    reader, writer = os.pipe()
    os.close(reader)
    done = probes.run("Copy", f"--benchmark_out={out}", status=2, stdout=writer)
    os.close(writer)
    assert_one_message(done.stderr, "Broken pipe")
    assert out.read_text() == EARLIER


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_valid_json_with_the_finished_rows(probes, out, number):
    with probes.start("Copy|Twice|hang", f"--benchmark_out={out}") as process:
        wait_for_row(process, "Twice")
        process.send_signal(number)
        stderr = process.stderr.read()
    assert process.returncode == -number
    assert saved(out).names == ["Copy/n:1000", "Twice"]
    if number != signal.SIGKILL:
        assert_one_message(stderr, "interrupted" if number == signal.SIGINT else "terminated")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("Fault/crash", {}, "a kernel or the driver crashed (Segmentation fault)"),
        ("Fault/hang", {}, "did not end within 5 s (--timeout)"),
        ("Twice", {"SHIM_FAULT": "twice"}, "device fault: clFinish failed: an illegal memory access"),
    ],
    ids=["crash", "hang", "dead_context"],
)
def test_a_lost_device_ends_the_run_with_a_failed_row(probes, out, name, options, cause):
    flags = (f"--benchmark_out={out}", "--benchmark_format=json", *support.QUICK)
    timeout = ["--timeout=5"] * name.endswith("hang")
    probes.run("Copy", *support.QUICK)  # PoCL's first compilation must not meet the timeout
    done = probes.run(f"Copy|{name}|Last", *flags, *timeout, status=1, **options)
    assert_one_message(done.stderr, name, cause)
    for result in (saved(out), support.Result.parse(done.stdout)):
        assert result.names == ["Copy/n:1000", name]
        assert result.rows[0]["GB/s"] > 0
        assert cause in result.rows[1]["error_message"]


def test_a_crash_under_check_names_the_case(probes):
    assert_one_message(probes.run("crash", "--check", status=1).stderr, "Fault/crash", "crashed")


def test_paths_may_have_spaces_and_accents(probes, tmp_path):
    folder = tmp_path / "résultats d'été"
    flag = support.mutate(folder, "probe/twice.cl", "TILE_X 4", "TILE_X 3", probes.kernels)
    (folder / "mes options").write_text("-DUNUSED=1")
    flags = (flag, f"--build-options-file={folder}/mes options", f"--benchmark_out={folder}/à garder.json")
    probes.measure("Twice", *flags, f"--dump-binaries={folder}/binaires à part")
    probes.measure("Twice", *flags, f"--load-binaries={folder}/binaires à part")
    assert saved(folder / "à garder.json").row()["label"] == "tile 3"


@pytest.mark.parametrize("flag", ["--benchmark_out", "--trace"])
def test_a_signal_ends_the_wait_for_a_pipe_that_nobody_opens(probes, out, tmp_path, flag):
    os.mkfifo(tmp_path / "pipe")
    other = "--trace" if flag == "--benchmark_out" else "--benchmark_out"
    with probes.start("Copy", f"{flag}={tmp_path}/pipe", f"{other}={out}") as process:
        wait_for_row(process, "Copy")
        process.terminate()
        assert process.wait(support.PATIENCE_SECONDS) == -signal.SIGTERM
    assert "Copy/n:1000" in out.read_text()


def test_a_signal_ends_the_wait_for_a_pipe_that_nobody_reads(probes, out):
    with probes.start("Refuse", f"--benchmark_out={out}", "--benchmark_repetitions=3000") as process:
        assert select.select([process.stdout], [], [], support.PATIENCE_SECONDS)[0]
        while out.read_text() == EARLIER and process.poll() is None:
            time.sleep(0.05)
        process.terminate()
        assert process.wait(support.PATIENCE_SECONDS) == -signal.SIGTERM
    assert len(saved(out).rows) == 3000

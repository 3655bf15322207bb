"""What the layer records, and what the application can see of it, by both ways in."""

import ctypes
import re
import signal
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from clbench_track.results.application import EXACT_FIGURES, TIME_SHARES
from clbench_track.results.read.trace import read_trace
from clbench_track.subjects.application.journal import read_journals
from clbench_track.subjects.application.layer import find_layer, layer_environment

BUMP = "bump/global:8/local:1"
WALL, SPAN = "whole-run/wall", "whole-run/span"

# Opens the loader at run time, by the name that it is given, and fills a buffer three times.
AT_RUN_TIME = """
import sys
from ctypes import *
assert not hasattr(CDLL(None), "clFinish")
cl, platform, device = CDLL(sys.argv[1]), c_void_p(), c_void_p()
for name in ("clCreateContext", "clCreateCommandQueue", "clCreateBuffer"):
    getattr(cl, name).restype = c_void_p
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, c_ulong(1), 1, byref(device), None)
context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
queue = c_void_p(cl.clCreateCommandQueue(context, device, c_ulong(0), None))
sizes = [c_size_t(n) for n in (1, 0, 64)]
buffer = c_void_p(cl.clCreateBuffer(context, c_ulong(0), sizes[2], None, None))
for _ in range(3):
    assert cl.clEnqueueFillBuffer(queue, buffer, b"x", *sizes, 0, None, None) == 0
cl.clFinish(queue)
"""


def launches(done):
    return {name: row["launches"] for name, row in done.rows.items()}


def system_loader():
    ctypes.CDLL("libOpenCL.so.1")
    return Path(re.search(r"/.*/libOpenCL\.so.*", Path("/proc/self/maps").read_text())[0])


def test_the_times_are_the_drivers_own(profile, application):
    done = profile(application, "times", 500)
    times = list(map(int, done.out.split()))
    row = done.rows[BUMP]
    assert (row["launches"], row["total_ns"]) == (500, sum(times))
    assert row["real_time"] == pytest.approx(statistics.median(times), rel=1 / 256)
    quartiles = statistics.quantiles(times, method="inclusive")
    assert row["quantiles_ns"] == pytest.approx([min(times), *quartiles, max(times)], rel=1 / 256)
    assert done.rows["bump/total"]["real_time"] == done.rows["all-commands/total"]["real_time"] == sum(times)


def test_a_row_says_what_it_is(profile, application):
    done = profile(application, "count", 3)
    row = done.rows[BUMP]
    assert (row["family"], row["axes"], row["verified"]) == ("bump", {"global": 8, "local": 1}, False)
    assert row["part_of"] == done.rows["bump/total"]["name"]
    (command,) = row["commands"]
    assert (command["global"], command["local"], command["options"]) == ([8], [1], "-DUNUSED=1")
    assert re.fullmatch("[0-9a-f]{16}", command["code"])
    assert done.result["context"]["device_type"] == "cpu"
    assert str(application.parent) not in Path("run.json").read_text()


def test_the_application_cannot_tell(profile, application, way):
    done = profile(application, "inspect", options=way)
    assert done.out == subprocess.run([application, "inspect"], capture_output=True, text=True).stdout
    assert "profiling -7" in done.out and "profiling 0" in done.out
    assert done.rows[BUMP]["iterations"] == done.out.count("bad launch") == 7


def test_each_kind_of_transfer_has_its_row(profile, application):
    done = profile(application, "transfers")
    assert done.out == "counted 7\n"
    assert {name for name, row in done.rows.items() if not row.get("is_total")} == {
        *("write-buffer/bytes:4096", "copy-buffer/bytes:2048", "fill-buffer/bytes:1", "read-buffer/bytes:4"),
        *("write-image/bytes:128", "image-to-buffer/bytes:128", "read-rect/bytes:32"),
        *("map-buffer/bytes:64", "unmap-memory"),
    }
    upload = done.rows["write-buffer/bytes:4096"]
    assert upload["host_dependent"] and upload["GB/s"] == pytest.approx(4096 / upload["real_time"])
    assert "GB/s" not in done.rows["map-buffer/bytes:64"]


def test_threads_and_queues_lose_nothing(profile, application, way):
    done = profile(application, "threads", 2000, options=way)
    assert done.out == "counted 64000\n"
    assert done.rows[BUMP]["launches"] == done.rows[BUMP]["iterations"] == 8000


def test_children_are_counted_once(profile, application, way):
    done = profile("sh", "-c", '"$0" children && "$0" count 2', application, options=way)
    assert done.out.split()[1::2] == ["24", "40", "32", "16"]
    assert done.rows[BUMP]["launches"] == done.rows[BUMP]["iterations"] == 3 + 1 + 5 + 2


@pytest.mark.parametrize("death", [signal.SIGSEGV, signal.SIGKILL])
def test_what_was_measured_survives_a_crash(profile, application, death):
    done = profile(application, "die", death.value, apart=True)
    assert done.status == -death
    assert (done.rows[BUMP]["launches"], done.rows[BUMP]["iterations"]) == (6, 5)
    assert "1 of 6" in done.rows[BUMP]["warning"]
    assert death.name in done.rows[WALL]["error_message"]


@pytest.mark.parametrize("scenario", ["unwaited", "callback"])
def test_a_command_that_nobody_waited_for_is_timed(profile, application, scenario):
    assert profile(application, scenario).rows[BUMP]["iterations"] == 1


def test_a_context_ends_with_its_last_command(profile, application, way):
    done = profile(application, "let_go", options=way)
    assert (done.out, done.rows[BUMP]["iterations"]) == ("gone 1\n", 1)


def test_the_whole_is_divided_among_its_parts(profile, application):
    script = '"$0" count 3; sleep 0.2; "$0" count 3'
    done = profile("sh", "-c", script, application)
    wall, span, builds = (done.rows[name] for name in (WALL, SPAN, "program-builds/total"))
    assert 0.2e9 < wall["idle_ns"] < span["real_time"] < wall["real_time"]
    shares = sum(wall[key] for key in TIME_SHARES if key != "overlap_ns")
    assert shares - wall["overlap_ns"] == pytest.approx(wall["real_time"], rel=1e-3)
    assert wall["kernels_ns"] == done.rows["bump/total"]["real_time"]
    assert wall["builds_ns"] == builds["real_time"] > 0
    assert "waiting for the host" in done.err


def test_commands_that_overlap_are_busy_only_once(track, application, tmp_path):
    environment = layer_environment(find_layer(), tmp_path, preload=False, traced=1000)
    # This stand-in has each command last far longer than it does.
    below = f"{application.with_name('libswitch_layer.so')}:{environment['OPENCL_LAYERS']}"
    environment |= {"OPENCL_LAYERS": below, "COMMAND_NS": "3000000 1000 200000"}
    subprocess.run([application, "threads", "100"], env=environment, capture_output=True, check=True)
    (journal,) = read_journals(tmp_path)
    twice = until = 0
    for start, end in sorted(span.stamps[2:] for span in journal.spans):
        twice, until = twice + max(min(end, until) - start, 0), max(until, end)
    assert journal.overlap_ns == twice > 0


def test_memory_bytes_and_refusals_are_exact(profile, application, way):
    wall = profile(application, "memory", options=way).rows[WALL]
    assert [wall[key] for key in EXACT_FIGURES] == [11 * 1024, 6 * 1024, 7 * 1024 + 4, 2]
    assert wall["label"] == "refused: clCreateBuffer (-61), clSetKernelArg (-49)"


def test_a_command_buffer_is_timed_from_its_first_command(profile, application, way):
    row = profile(application, "replay", 10_000_000, options=way).rows["command-buffer"]
    assert row["launches"] == row["iterations"] == 3
    assert row["quantiles_ns"][0] > 10_000_000 / 10  # no processor makes ten dependent turns in a nanosecond


def test_the_work_of_extensions_is_measured_or_named(profile, application):
    strict = f"OPENCL_LAYERS={application.with_name('libstrict_layer.so')}"
    done = profile("env", strict, f"INNER_LAYER={find_layer()}", application, "extensions")
    assert (done.out, done.rows["copy-usm/bytes:512"]["iterations"]) == ("0\n", 1)
    assert (done.rows[WALL]["peak_bytes"], done.rows[WALL]["unreleased_bytes"]) == (4096 + 512, 4096)
    assert done.rows[WALL]["unmeasured"] == "the work of clEnqueueSumACME was not measured"
    assert "Warning: the work of clEnqueueSumACME" in done.err


def test_two_devices_of_one_name_have_a_row_each(profile, application):
    done = profile("env", "POCL_DEVICES=pthread pthread", application, "two_devices")
    name = done.result["context"]["device"]
    assert [done.rows[f"bump/total/device:{each}"]["launches"] for each in (name, f"{name} (2)")] == [2, 3]
    assert "on 2 devices" in done.err


@pytest.fixture
def under_strict_layer(track, application, tmp_path):
    """Runs a scenario over strict_layer.cpp. Gives its output, and the timed launches."""

    def run(*scenario, **settings):
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        strict = application.with_name("libstrict_layer.so")
        environment = layer_environment(strict, folder, preload=False) | {"INNER_LAYER": str(find_layer())}
        command = [application, *scenario]
        done = subprocess.run(command, env=environment | settings, capture_output=True, text=True, check=True)
        (journal,) = read_journals(folder)
        return done.stderr, sum(each.launches for each in journal.tallies[0].bins)

    return run


def test_a_newer_loader_starts_and_ends_the_layer(under_strict_layer):
    assert under_strict_layer("unwaited")[1] == 1
    assert under_strict_layer("unwaited", NO_DEINIT="1")[1] == 0  # it has left nothing to atexit()


@pytest.mark.parametrize("failures", [0, 3])
def test_no_unfinished_command_is_asked_for_its_status(under_strict_layer, failures):
    said, timed = under_strict_layer("held_back", "100", FAILURES=str(failures), NO_DEINIT="1")
    assert (said, timed) == ("asked early 0 times, and still holds 0 failed\n", 100 - failures)


def test_a_wait_does_not_look_at_every_other_queue(under_strict_layer):
    said, _ = under_strict_layer("crowd", "200", COUNT_STAMPS="1", NO_DEINIT="1")
    assert int(said.split()[-1]) < 100 * 10


def test_programs_from_source_binary_and_linker_are_told_apart(profile, application):
    rows = profile(application, "programs").rows
    commands = [rows[f"bump/total{axis}"]["commands"][0] for axis in ("", "/program:2", "/program:3")]
    assert [command["options"] for command in commands] == ["-DUNUSED=1", "", "-DPART"]
    assert len({command["code"] for command in commands}) == 3


@pytest.mark.parametrize(
    ("headers", "size", "hashed"), [(200, 99, True), (300, 99, False), (1, 1 << 32, False)]
)
def test_headers_past_the_limits_leave_the_code_unknown(profile, application, headers, size, hashed):
    for number in range(headers):
        with Path(f"{number}.h").open("w") as header:
            header.write(f'#include "{number + 1}.h"\n')
            header.truncate(size)
    (command,) = profile(application, "includes").rows[BUMP]["commands"]
    assert bool(command.get("code")) == hashed


def test_too_many_shapes_become_one_row(profile, application):
    assert sum(name.startswith("bump/global:") for name in profile(application, "shapes", 64).rows) == 64
    counts = launches(profile(application, "shapes", 65))
    assert {name: n for name, n in counts.items() if "bump" in name} == {
        "bump/total": 65,
        "bump/shapes:many": 65,
    }


def test_memory_does_not_grow_with_the_launches(track, application, tmp_path):
    def run(count):
        (folder := tmp_path / str(count)).mkdir()
        environment = layer_environment(find_layer(), folder, preload=False) | {"POCL_DEVICES": "basic"}
        done = subprocess.run([application, "speed", str(count)], env=environment, capture_output=True)
        (journal,) = read_journals(folder)
        assert sum(each.launches for each in journal.tallies[0].bins) == count + 1
        return int(done.stdout.split()[1]), sum(path.stat().st_size for path in folder.iterdir())

    run(1)  # compiles
    (few_kib, few_file), (many_kib, many_file) = run(1000), run(1_000_000)
    assert many_kib - few_kib < 4000  # 4 bytes a launch
    assert many_file <= 2 * few_file


def test_a_trace_holds_the_queues_and_the_waits(profile, track, application):
    done = profile(application, "chain", options=["--trace=trace.json"])
    (traced,) = read_trace(Path("trace.json"))
    assert traced.lanes == ("queue 1", "queue 2")
    links = [(command.lane, command.waits, command.follows) for command in traced.commands]
    assert links == [(0, (), None), (1, (0,), None), (0, (1,), 0), (1, (2,), 1)]
    assert sum(command.end - command.start for command in traced.commands) == done.rows[BUMP]["total_ns"]
    assert track("timeline", "trace.json").status == 0

    done = profile(application, "count", 9, options=["--trace=trace.json", "--trace-limit=4"])
    assert len(read_trace(Path("trace.json"))[0].commands) == 4
    assert "the first 4 of 10 commands" in done.err and done.rows[BUMP]["launches"] == 9


@pytest.mark.parametrize("by_path", [False, True])
def test_a_loader_that_is_opened_at_run_time(profile, way, by_path):
    done = profile(
        sys.executable, "-c", AT_RUN_TIME, system_loader() if by_path else "libOpenCL.so.1", options=way
    )
    assert (done.status, done.rows["fill-buffer/bytes:64"]["iterations"]) == (0, 3)


def test_a_loader_without_layers_is_noticed(profile, application, monkeypatch, tmp_path):
    loader = system_loader().read_bytes()
    assert b"OPENCL_LAYERS" in loader
    (tmp_path / "libOpenCL.so.1").write_bytes(loader.replace(b"OPENCL_LAYERS", b"NEVER_SET_VAR"))

    # Only the application has it, so the first attempt sees nothing, and says what to do.
    own = ("env", f"LD_LIBRARY_PATH={tmp_path}", application, "count", 2)
    done = profile(*own)
    assert (done.status, done.out) == (0, "counted 16\n") and "--preload" in done.err
    assert launches(profile(*own, options=["--preload"]))[BUMP] == 2

    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert launches(profile(application, "count", 2, apart=True))[BUMP] == 2


def test_preloading_leaves_other_wrappers_their_next_function(profile, application, monkeypatch, tmp_path):
    Path("wrapper.c").write_text(
        "#define _GNU_SOURCE\n#include <dlfcn.h>\n"
        'long atol(const char* s) { return 1 + ((long (*)(const char*))dlsym(RTLD_NEXT, "atol"))(s); }\n'
        '__attribute__((constructor)) static void greet(void) { __builtin_printf("%ld\\n", atol("4")); }\n'
    )
    subprocess.run(["cc", "-shared", "-fPIC", "-fno-builtin", "wrapper.c", "-o", "wrapper.so"], check=True)
    after_ours = f'LD_PRELOAD="$LD_PRELOAD:{tmp_path}/wrapper.so" exec "$0" unwaited'
    done = profile("sh", "-c", after_ours, application, options=["--preload"])
    assert (done.status, done.out) == (0, "5\n")

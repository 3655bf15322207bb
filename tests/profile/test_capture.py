"""`capture`, with the real layer, harness and driver."""

import json
import os
import platform
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import pytest

from clbench_track.subjects.capture.elements import declared, guessed


@pytest.fixture
def launches(clbench):
    return clbench.parent / "tests/profile/launches"


@pytest.fixture
def capture(track, clbench, launches):
    def run(*scenarios, options=(), **how):
        return track(
            "capture", "-o", "out", f"--executable={clbench}", *options, "--", launches, *scenarios, **how
        )

    return run


@pytest.fixture
def run_cases(clbench):
    """The first row."""

    def run(folder="out"):
        flags = [f"--cases={folder}", "--iterations=1", "--benchmark_format=json"]
        return json.loads(subprocess.run([clbench, *flags], capture_output=True).stdout)["benchmarks"][0]

    return run


def case(name):
    keys = tomllib.loads(Path(f"out/{name}.case.toml").read_text())
    return keys, {each["name"]: each for each in keys["arguments"]}


def files():
    return {str(path.relative_to("out")) for path in Path("out").rglob("*") if path.is_file()}


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def test_each_kind_of_value_and_buffer_is_saved_and_the_results_stay(capture, launches, run_cases, way):
    done = capture("mixed", "--key=hunter2", options=way)
    assert (done.status, done.out) == (0, subprocess.check_output([launches, "mixed"], text=True))
    keys, given = case("mixed")
    assert (keys["global"], keys["local"], keys["offset"], keys["private"]) == ([256], [16], [32], True)
    arrays = {
        name: (each["type"], "input" in each, "expect" in each) for name, each in list(given.items())[:3]
    }
    assert arrays == {
        "in": ("float4", True, False),
        "points": ("float", False, True),
        "levels": ("short", True, True),
    }
    assert np.array_equal(np.fromfile(Path("out", given["in"]["input"]), "f4"), np.arange(1024) % 251)
    assert keys["arguments"][3:] == [
        {"name": "shared", "type": "int", "local": 16},
        {"name": "absent", "null": True},
        {"name": "by", "bytes": "03000000 0000c03f"},
        {"name": "shift", "type": "float2", "value": [0.1, -2]},
        {"name": "large", "bytes": "ffffffff ffffffff"},
    ]
    assert Path("out/.gitignore").read_text() == "*\n"
    assert len(files()) == 7
    assert not any(b"hunter2" in Path("out", name).read_bytes() for name in files())
    shutil.move("out", "sent")
    assert run_cases("sent")["verified"]


def test_a_kernel_that_does_nothing_fails_an_output_that_was_already_right(capture, run_cases, monkeypatch):
    source = "kernel void own(global int* from, global int* to) { to[I] = from[I]; }"
    monkeypatch.setenv("OPTIONS", "-DI=get_global_id(0)")
    monkeypatch.setenv("SOURCE", source)
    assert capture("own").status == 0
    given = case("own")[1]
    assert (given["from"].keys(), given["to"].keys()) == (
        {"name", "type", "input"},
        {"name", "type", "expect"},
    )
    assert given["from"]["input"] == given["to"]["expect"]
    edit("out/program/program.cl", "to[I] = from[I];", "")
    assert "never written" in run_cases()["error_message"]


def test_shared_memory_is_saved_once_and_only_as_far_as_the_launch_reaches(capture):
    assert [capture(scenario).status for scenario in ("overlap", "same")] == [0, 0]
    keys, given = case("twice")
    (memory,) = keys["memory"]
    assert Path("out", memory["input"]).stat().st_size == 3 * 256 * 4
    assert [(each["offset"], each["count"]) for each in given.values()] == [(0, 512), (256, 512)]
    assert case("twice-2")[1]["to"] == {"name": "to", "same_as": "from"}
    assert [name for name in files() if name.endswith(".cl")] == ["program/program.cl"]


@pytest.mark.parametrize("program", [(), ("binary",)], ids=["source", "binary"])
def test_images_and_samplers_replay(capture, program):
    done = capture(*program, "image")
    assert (done.status, "  verified" in done.err) == (0, True)
    keys, _ = case("blur")
    image, sampler, _ = keys["arguments"]
    assert keys["file"].endswith(".bin" if program else ".cl")
    assert (image["type"], image["image"], image["channels"]) == ("uchar4", [16, 16], "CL_UNORM_INT8")
    assert (sampler["sampler"], sampler["filter"], sampler["normalized"]) == (
        "CL_ADDRESS_REPEAT",
        "CL_FILTER_LINEAR",
        True,
    )


def test_headers_travel_with_no_path_and_an_edit_is_never_overwritten(
    capture, run_cases, tmp_path, monkeypatch
):
    headers = {
        "a/n.h": '#include "../b/n.h"\n#define A (B + 1)\n',
        "b/n.h": "#define B 2\n",
        "c.h": "#define C 4\n",
    }
    for name, text in headers.items():
        Path("src", name).parent.mkdir(parents=True, exist_ok=True)
        Path("src", name).write_text(text)
    source = f'#include <a/n.h>\n#include "{tmp_path}/src/c.h"\n#line 1 "{tmp_path}/own.cl"\n'
    monkeypatch.setenv(
        "SOURCE", source + "kernel void own(global int* x) { x[get_global_id(0)] += A * C + D; }"
    )
    monkeypatch.setenv("OPTIONS", f"-I {tmp_path}/src -DD=5 -DHOME={tmp_path}/src")
    assert capture("own").status == 0
    assert not any(os.fsencode(tmp_path) in Path("out", name).read_bytes() for name in files())
    first = files()
    assert (capture("own").status, files()) == (0, first)

    edit("out/program/n-2.h", "B 2", "B 3")
    assert capture("own").status == 0
    assert {name.split("/")[0] for name in files() - first} == {"own-2.case.toml", "program-2"}
    shutil.rmtree("src")
    assert run_cases("out/own-2.case.toml")["verified"]
    assert run_cases("out/own.case.toml")["error_occurred"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="its kernel reads the processor's clock")
def test_output_that_varies_gets_a_tolerance_or_no_check_and_says_so(capture, monkeypatch):
    source = """kernel void own(global float* near, global uint* far, global int* same) {
        size_t i = get_global_id(0);
        far[i] = __builtin_readcyclecounter();
        near[i] = 1 + (far[i] * 0x9E3779B9 >> 24) * 2e-5f;
        same[i] = i;
    }"""
    monkeypatch.setenv("SOURCE", source)
    assert capture("own").status == 0
    keys, given = case("own")
    assert 1e-3 <= given["near"]["tolerance"] <= 0.1
    assert given["far"]["expect"] == "anything"
    assert given["same"].keys() == {"name", "type", "expect"}
    assert "near varies between runs" in keys["label"]
    assert "far varies between runs, and is not checked" in keys["label"]


def test_a_failed_replay_is_named_and_leaves_no_case(capture, monkeypatch):
    Path("hidden.h").write_text("#define STEP 1\n")
    source = '#define FILE "hidden.h"\n#include FILE\nkernel void own(global int* x) { x[0] = STEP; }'
    monkeypatch.setenv("SOURCE", source)
    monkeypatch.setenv("OPTIONS", "-I .")
    done = capture("own")
    assert (done.status, "FAILED" in done.err, "hidden.h" in done.err) == (1, True, True)
    assert [name for name in files() if name.endswith(".toml")] == ["own.failed.toml"]


def test_a_steady_difference_from_the_application_is_a_failure(capture, monkeypatch):
    monkeypatch.setenv("SOURCE", "kernel void own(global uint* x) { x[get_global_id(0)] = (ulong)x >> 7; }")
    done = capture("own")
    assert (done.status, "not what was captured" in done.err) == (1, True)
    assert [name for name in files() if name.endswith(".toml")] == ["own.failed.toml"]


def test_a_launch_that_changes_nothing_is_not_called_verified(capture, monkeypatch):
    monkeypatch.setenv("SOURCE", "kernel void own(global int* x) { if (x[0] < 0) x[1] = 1; }")
    done = capture("own")
    assert (done.status, "not verified" in done.err) == (0, True)
    assert "changed no memory" in case("own")[0]["label"]


@pytest.mark.parametrize(
    ("scenario", "options", "cause"),
    [
        ("svm", [], "argument 2 is a pointer to shared virtual memory"),
        ("pointers", [], "holds pointers to shared virtual memory"),
        ("gated", [], "while a user event was open"),
        ("mixed", ["--limit=4K"], "past the size limit; --limit=1M"),
        ("mixed", ["--kernel=tw*"], "no kernel is named tw*; there are mixed"),
        ("nothing", [], "no kernel was launched"),
    ],
)
def test_what_cannot_be_captured_is_named_and_not_written(capture, launches, scenario, options, cause):
    done = capture(scenario, options=options)
    assert (done.status, cause in done.err, files()) == (2, True, {".gitignore"})
    assert done.out == subprocess.check_output([launches, scenario], text=True)


def test_a_folder_of_other_files_is_refused_before_the_application_runs(capture):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    done = capture("mixed")
    assert (done.status, done.out, files()) == (2, "", {"notes.txt"})
    assert "neither empty nor an earlier capture" in done.err


def test_profile_shows_the_command_that_captures_its_top_kernel(profile, track, launches, clbench):
    ours, terminal = os.openpty()
    profile(launches, "steady", "two words", apart=True, stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"--kernel" not in shown or not shown.endswith(b"\n"):
        shown += os.read(ours, 1 << 16)
    os.close(ours)
    command = shlex.split(shown.decode().splitlines()[-1].partition("clbench-track ")[2])
    assert command[-2:] == ["steady", "two words"]
    assert track(command[0], f"--executable={clbench}", *command[1:]).status == 0
    assert tomllib.loads(Path("capture/twice.case.toml").read_text())["global"] == [256]  # its main shape


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.linspace(0.1, 9, 64, dtype="f4"), "float"),
        (np.linspace(0.1, 9, 64), "double"),
        (np.arange(64.0), "double"),
        (np.arange(64, dtype="i4"), "uint"),
        (np.array([(1.5, 7)] * 32, dtype="f4,i4"), "uint"),
        (np.arange(7, dtype="u1"), "uchar"),
    ],
)
def test_a_struct_is_floating_point_only_if_all_of_it_looks_so(values, expected):
    after = values.view("u1")
    assert str(guessed(np.zeros_like(after), after)) == expected


def test_a_typedef_is_followed_only_if_it_has_one_meaning():
    source = "typedef unsigned int word;\n#if X\ntypedef float real;\n#else\ntypedef double real;\n#endif"
    assert (str(declared("word*", source)), declared("real*", source)) == ("uint", None)
